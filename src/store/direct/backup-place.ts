// Where the backups of a remote state are kept.
import { join } from 'node:path';
import { valuesDigest } from '../../state/content';
import { parseState } from '../../state/parse';
import { orElse } from '../../support/errors';
import { sha256 } from '../../support/hash';
import { readBytes } from '../../support/text';
import { type Backup, type BackupPlace, isReplacedBy, listBackups } from '../backups';

export interface StateName {
  readonly type: string;
  readonly key: string;
  readonly workspace: string;
}

/** The name says whose folder it is, and the hash of `identity` keeps it apart from every other state's. */
export function backupPlace(home: string, { type, key, workspace }: StateName, identity: unknown[]): BackupPlace {
  const readable = `${type}-${key.slice(-60)}-${workspace}`.replace(/[^\w.-]+/g, '_').slice(0, 120);
  const folder = join(home, `${readable}-${sha256(JSON.stringify(identity)).slice(0, 12)}`);
  return { folder, base: 'terraform.tfstate' };
}

/** Version 0.1 told states apart by their key alone, so several states may share this folder. */
export const sharedPlace = (home: string, name: StateName): BackupPlace =>
  backupPlace(home, name, [name.type, name.key, name.workspace, false]);

/**
 * The backups in a shared folder that are this state's. A copy of a state has its lineage too, so where the key leaves
 * part of the state's name out, the backup must also lead to it: what replaced the backup is the current state, or
 * another of its backups.
 */
export function ownBackupsIn(shared: BackupPlace, own: BackupPlace, current: Buffer, isKeyWhole: boolean): Backup[] {
  const candidates = listBackups(shared);
  if (candidates.length === 0) return [];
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
