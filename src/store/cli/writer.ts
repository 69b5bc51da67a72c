// A push holds the backend's lock, and refuses a state whose serial is not above the stored one. So the next serial,
// and no later one, makes it refuse ours when someone else has written in between.
import { realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { contentDigest } from '../../state/content';
import { parseState } from '../../state/parse';
import { rewriteState } from '../../state/rewrite';
import { type Environment, userFolder } from '../../support/environment';
import { DoctorError } from '../../support/errors';
import { sha256 } from '../../support/hash';
import { type BackupPlace, beginBackup } from '../backups';
import { describeLock } from '../lock-holder';
import type { StateWriter, StoreOptions } from '../store';
import { type BackendAccess, refusal } from './access';

const RETRY_MILLISECONDS = 1000;
/** Their keys do not tell one server's or one root's state from another's. */
const NOT_NAMED_BY_KEY = ['local', 'pg', 'kubernetes', 'consul'];

export interface RemoteState {
  readonly access: BackendAccess;
  readonly workspace: string;
  readonly source: string;
  read(): Promise<Buffer | undefined>;
}

/** The push was not made, or was turned down. */
class Unwritten extends DoctorError {}

export function remoteWriter(
  remote: RemoteState,
  { lockTimeout = 0, backupDir, env }: StoreOptions & { readonly env: Environment },
): StateWriter {
  const { access, source } = remote;
  if (access.whyNotWrite) throw new DoctorError(`${source} is not written: ${access.whyNotWrite}`);
  if (access.isEncrypted && !backupDir) {
    throw new DoctorError(
      `${source} is encrypted, and its backup would be in clear. Name a safe place for it with --backup-dir.`,
    );
  }
  const backups = backupPlace(remote, backupDir ?? join(userFolder('XDG_STATE_HOME', env), 'backups'));
  const digest = (bytes: Buffer): string => contentDigest(parseState(bytes, source));
  return {
    backups,
    digest,
    async write(before, after) {
      const { lineage, serial } = parseState(before, source);
      if (!lineage)
        throw new DoctorError(`${source} has no lineage, so a push would check nothing. Nothing was written.`);
      const patched = parseState(after, source);
      const expected = contentDigest(patched);
      const backup = await beginBackup(backups, before).finish(expected);
      const isUnchanged = (bytes: Buffer | undefined): boolean => {
        if (!bytes || bytes.equals(before)) return bytes !== undefined;
        const now = parseState(bytes, source);
        return now.serial === serial && now.lineage === lineage && contentDigest(now) === digest(before);
      };
      try {
        await push(remote, rewriteState(patched, [], serial + 1n), isUnchanged, lockTimeout);
        const stored = await remote.read();
        if (stored && digest(stored) === expected) return backup;
        throw new DoctorError(
          `${source} does not read back as it was pushed. Someone may have written to it since: look at it before you go on.`,
        );
      } catch (error) {
        if (error instanceof Unwritten) rmSync(backup);
        else if (error instanceof DoctorError) error.message += `\nThe state as it was is in ${backup}.`;
        throw error;
      }
    },
  };
}

function backupPlace({ access: { type, key, root }, workspace }: RemoteState, base: string): BackupPlace {
  const identity = [type, key, workspace, (!key || NOT_NAMED_BY_KEY.includes(type)) && realpathSync(root)];
  const readable = `${type}-${key.slice(-60)}-${workspace}`.replace(/[^\w.-]+/g, '_').slice(0, 120);
  return {
    folder: join(base, `${readable}-${sha256(JSON.stringify(identity)).slice(0, 12)}`),
    base: 'terraform.tfstate',
  };
}

// The waiting is ours and not the push's: a push that waited for a destroy would bring its resources back.
async function push(
  { access, workspace, source, read }: RemoteState,
  bytes: Buffer,
  isUnchanged: (bytes: Buffer | undefined) => boolean,
  seconds: number,
): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  const changed = new Unwritten(`${source} has changed since it was read. Nothing was written; run again.`);
  for (;;) {
    if (!isUnchanged(await read())) throw changed;
    const pushed = await access.run(['state', 'push', '-'], workspace, bytes);
    if (pushed.isOk) return;
    if (/cannot (import|overwrite)[\s\S]*(serial|lineage)/.test(pushed.complaint)) throw changed;
    if (!/Error acquiring the state lock/.test(pushed.complaint)) throw refusal(access, 'state push', pushed);
    const field = (name: string): string | undefined =>
      new RegExp(`^ *${name}: +(\\S.*)$`, 'm').exec(pushed.complaint)?.[1];
    if (!field('ID') && !/locked/i.test(pushed.complaint))
      throw new Unwritten(refusal(access, 'state push', pushed).message);
    if (Date.now() >= deadline) {
      const created = field('Created')?.replace(/^(\S+) (\S+) ([+-]\d\d)(\d\d).*/, '$1T$2$3:$4');
      const holder = describeLock({ who: field('Who'), operation: field('Operation'), created });
      throw new Unwritten(`${source} ${holder}. Nothing was written. --lock-timeout waits for it.`);
    }
    await sleep(RETRY_MILLISECONDS);
  }
}
