// GitLab keeps each version of a state under its serial. It has no listing there, so they are asked for one by one.
import { DoctorError } from '../../support/errors';
import type { StoredVersion } from '../store';
import type { Server } from './server';

/** How many serials below the current one are tried. */
const MOST_SERIALS = 20;

export const isGitlab = (address: URL): boolean =>
  /\/api\/v4\/projects\/[^/]+\/terraform\/state\/[^/]+$/.test(address.pathname);

export async function gitlabVersions({ address, get }: Server): Promise<StoredVersion[]> {
  const current = await get(address);
  const serial = Number(/"serial":\s*(\d+)/.exec(current?.bytes.toString('latin1', 0, 1000) ?? '')?.[1] ?? 0);
  const versions: StoredVersion[] = [];
  for (let earlier = serial - 1; earlier >= Math.max(0, serial - MOST_SERIALS); earlier--) {
    const url = Object.assign(new URL(address), { pathname: `${address.pathname}/versions/${earlier}` });
    const read = async (): Promise<Buffer> => {
      const version = await get(url);
      if (!version) throw new DoctorError(`version ${earlier} is no longer stored.`);
      return version.bytes;
    };
    // The bytes are not kept, since twenty large states would fill the memory.
    if (await get(url)) versions.push({ id: String(earlier), read });
  }
  return versions;
}
