// Writes in place. Renaming a new file over the old would lose the result of an apply that is waiting for the lock.
import { fdatasyncSync, fstatSync, ftruncateSync, lstatSync, readSync, realpathSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { WRITE_MARKER } from '../../state/refusals';
import { causeOf, DoctorError } from '../../support/errors';
import { sha256 } from '../../support/hash';
import { baseFor } from '../backups';
import { type StateWriter, type StoreOptions, Unwritten } from '../store';
import { lockState } from './state-lock';

export function localWriter(file: string, { backupDir }: StoreOptions): StateWriter {
  const real = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ? realpathSync(file) : file;
  // Most states are called terraform.tfstate, so in a shared folder each needs one of its own.
  const folder = backupDir ? join(backupDir, `local-${sha256(realpathSync(file)).slice(0, 12)}`) : dirname(real);
  return {
    backups: { folder, base: baseFor(real) },
    digest: sha256,
    async lock() {
      const { descriptor, release } = lockState(file);
      let readBack: Buffer | undefined;
      return {
        // `overwrite` has already read a write back, before it made the file loadable again.
        holds: async (bytes) => bytes === readBack || holds(descriptor, bytes),
        async write(bytes) {
          try {
            reserve(descriptor, fstatSync(descriptor).size, bytes.length);
          } catch (error) {
            throw new Unwritten(`cannot write ${file}: ${causeOf(error)}. The state was not changed.`);
          }
          try {
            overwrite(descriptor, bytes);
          } catch (error) {
            throw new DoctorError(`cannot write ${file}: ${causeOf(error)}.`);
          }
          readBack = bytes;
        },
        unlock: async () => release(),
      };
    },
  };
}

/** Pads with spaces, so that a full disk shows before any byte of the state has changed. */
function reserve(descriptor: number, length: number, needed: number): void {
  if (needed <= length) return;
  try {
    writeAll(descriptor, Buffer.alloc(needed - length, ' '), length);
  } catch (error) {
    ftruncateSync(descriptor, length);
    throw error;
  }
}

/** A torn write often still parses, with wrong values. The marker makes it unloadable until all of it is there. */
function overwrite(descriptor: number, bytes: Buffer): void {
  writeAll(descriptor, Buffer.of(WRITE_MARKER), 0);
  fdatasyncSync(descriptor);
  writeAll(descriptor, bytes.subarray(1), 1);
  ftruncateSync(descriptor, bytes.length);
  fdatasyncSync(descriptor);
  if (!holds(descriptor, bytes, 1)) throw new Error('it does not read back as written');
  writeAll(descriptor, bytes.subarray(0, 1), 0);
  fdatasyncSync(descriptor);
}

function writeAll(descriptor: number, bytes: Buffer, position: number): void {
  for (let done = 0; done < bytes.length; )
    done += writeSync(descriptor, bytes, done, bytes.length - done, position + done);
}

function holds(descriptor: number, bytes: Buffer, from = 0): boolean {
  if (fstatSync(descriptor).size !== bytes.length) return false;
  const chunk = Buffer.allocUnsafe(Math.min(bytes.length, 1 << 18));
  for (let at = from; at < bytes.length; ) {
    const read = readSync(descriptor, chunk, 0, Math.min(chunk.length, bytes.length - at), at);
    if (read === 0 || chunk.compare(bytes, at, at + read, 0, read) !== 0) return false;
    at += read;
  }
  return true;
}
