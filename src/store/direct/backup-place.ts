// Where the backups of a remote state are kept.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { valuesDigest } from '../../state/content';
import { parseState } from '../../state/parse';
import { type Environment, userFolder } from '../../support/environment';
import { orElse } from '../../support/errors';
import { sha256 } from '../../support/hash';
import { readBytes } from '../../support/text';
import { type Backup, type BackupPlace, isReplacedBy, listBackups } from '../backups';
import type { StoreOptions } from '../store';
import type { BackendKeys } from '../through-cli/backend-key';

export interface StateName extends BackendKeys {
  readonly type: string;
  readonly workspace: string;
  readonly root: string;
}

/** For these backends the key alone does not identify a state, because it omits the server or the root. */
const NOT_NAMED_BY_KEY = ['local', 'pg', 'kubernetes', 'consul'];

export const backupHome = ({ backupDir, env }: StoreOptions & { readonly env: Environment }): string =>
  backupDir ?? join(userFolder('XDG_STATE_HOME', env), 'backups');

/** The name says whose folder it is, and the hash of `identity` keeps it apart from every other state's. */
export function backupPlace(home: string, { type, key, workspace }: StateName, identity: unknown[]): BackupPlace {
  const readable = `${type}-${key.slice(-60)}-${workspace}`.replace(/[^\w.-]+/g, '_').slice(0, 120);
  const folder = join(home, `${readable}-${sha256(JSON.stringify(identity)).slice(0, 12)}`);
  return { folder, base: 'terraform.tfstate' };
}

/** Version 0.1 told states apart by their key, or else by their root, so several states may share this folder. */
export function releasedPlace(home: string, name: StateName): BackupPlace {
  const { type, releasedKey: key, workspace, root } = name;
  const isByRoot = !key || NOT_NAMED_BY_KEY.includes(type);
  return backupPlace(home, { ...name, key }, [type, key, workspace, isByRoot && realpathSync(root)]);
}

/**
 * Picks this state's backups from a shared folder. The lineage is not enough, because a copy of a state has it too. So
 * if the key is incomplete, the backup must also have been replaced by the current state or by another of its backups.
 */
export async function ownBackupsIn(
  shared: BackupPlace,
  own: BackupPlace,
  readState: () => Promise<Buffer | undefined>,
  isKeyWhole: boolean,
): Promise<Backup[]> {
  const candidates = listBackups(shared);
  const current = candidates.length > 0 && (await readState());
  if (!current) return [];
  const describe = (read: () => Buffer) =>
    orElse(undefined, () => {
      const state = parseState(read(), '');
      return { lineage: state.lineage, digest: valuesDigest(state) };
    });
  const known = [describe(() => current), ...listBackups(own).map(({ file }) => describe(() => readBytes(file)))];
  const lineage = known.find(Boolean)?.lineage;
  return candidates.filter((backup) => {
    const saved = describe(() => readBytes(backup.file));
    const leadsHere = known.some((later) => later && isReplacedBy(backup, later.digest));
    const isOwn = saved && (lineage ?? saved.lineage) === saved.lineage && (isKeyWhole || leadsHere);
    if (isOwn) known.push(saved);
    return isOwn;
  });
}
