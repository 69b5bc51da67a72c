// What a restore saves has the highest serial in the history, yet it is the very state that the user went back from.
import { nextSerial, rewriteState } from '../state/rewrite';
import { isReplacedBy, listBackups } from '../store/backups';
import type { StateWriter, Store } from '../store/store';
import { historyOfStore, type LoadedVersion, loadVersions, placeForRestores } from './history';

/**
 * If a restore replaced `newest` with another version in the history, returns that version. Otherwise `newest` is the
 * nearest that there is, as after a restore of one address.
 */
export async function lastRestored(store: Store, writer: StateWriter, newest: LoadedVersion): Promise<LoadedVersion> {
  const replaced = listBackups(placeForRestores(writer.backups)).find(({ file }) => file === newest.name);
  if (!replaced) return newest;
  const serial = nextSerial(newest.state.serial);
  for await (const version of loadVersions(await historyOfStore(store), newest.state.lineage)) {
    if (isReplacedBy(replaced, writer.digest(rewriteState(version.state, [], serial)))) return version;
  }
  return newest;
}
