// Writes with `state push`, which takes the backend's lock and refuses a serial that is not above the stored one. We
// push exactly the next serial, so the push is refused if someone else has written in between.
import { contentDigest } from '../../state/content';
import { parseState } from '../../state/parse';
import { rewriteState } from '../../state/rewrite';
import type { Environment } from '../../support/environment';
import { DoctorError } from '../../support/errors';
import { backupHome, backupPlace, ownBackupsIn, releasedPlace } from '../direct/backup-place';
import { changedSinceRead, LockHeld, type StateWriter, type StoreOptions, Unwritten } from '../store';
import { type BackendAccess, refusal } from './access';

export interface RemoteState {
  readonly access: BackendAccess;
  readonly workspace: string;
  readonly source: string;
  read(): Promise<Buffer | undefined>;
}

export function remoteWriter(
  remote: RemoteState,
  { backupDir, env }: StoreOptions & { readonly env: Environment },
): StateWriter {
  const { access, source } = remote;
  if (access.whyNotWrite) throw new DoctorError(`${source} is not written: ${access.whyNotWrite}`);
  if (access.isEncrypted && !backupDir) {
    throw new DoctorError(
      `${source} is encrypted, and its backup would be in clear. Name a safe place for it with --backup-dir.`,
    );
  }
  const home = backupHome({ backupDir, env });
  const name = { ...access, workspace: remote.workspace };
  const backups = backupPlace(home, name, [name.type, name.key, name.workspace, ...access.identity]);
  const digest = (bytes: Buffer): string => contentDigest(parseState(bytes, source));
  return {
    backups,
    inheritedBackups: () => ownBackupsIn(releasedPlace(home, name), backups, remote.read, access.type === 'local'),
    risk: async () =>
      `It can only be written with \`${access.name} state push\`, which encodes it again. ` +
      `Whatever ${access.name} does not understand is then lost, from the backup too, ` +
      'and a destroy just before the push would be undone.',
    digest,
    // The push takes the lock itself, and never waits for it. After waiting for a destroy, it would bring the resources
    // back.
    async lock() {
      let serial = 0n;
      let isPushed = false;
      return {
        async holds(bytes) {
          const stored = await remote.read();
          if (!stored) return false;
          const [now, expected] = [parseState(stored, source), parseState(bytes, source)];
          serial = now.serial;
          const isSameVersion = isPushed || (now.serial === expected.serial && now.lineage === expected.lineage);
          return isSameVersion && contentDigest(now) === contentDigest(expected);
        },
        async write(bytes) {
          const state = parseState(bytes, source);
          if (!state.lineage)
            throw new Unwritten(`${source} has no lineage, so a push would check nothing. Nothing was written.`);
          await push(remote, rewriteState(state, [], serial + 1n));
          isPushed = true;
        },
        storedSerial: () => serial,
        async unlock() {},
      };
    },
  };
}

async function push({ access, workspace, source }: RemoteState, bytes: Buffer): Promise<void> {
  const pushed = await access.run(['state', 'push', '-'], workspace, bytes);
  if (pushed.isOk) return;
  if (/cannot (import|overwrite)[\s\S]*(serial|lineage)/.test(pushed.complaint)) throw changedSinceRead(source);
  if (!/Error acquiring the state lock/.test(pushed.complaint)) throw refusal(access, 'state push', pushed);
  const field = (name: string): string | undefined =>
    new RegExp(`^ *${name}: +(\\S.*)$`, 'm').exec(pushed.complaint)?.[1];
  if (!field('ID') && !/locked/i.test(pushed.complaint))
    throw new Unwritten(refusal(access, 'state push', pushed).message);
  const created = field('Created')?.replace(/^(\S+) (\S+) ([+-]\d\d)(\d\d).*/, '$1T$2$3:$4');
  throw new LockHeld({ who: field('Who'), operation: field('Operation'), created });
}
