// Filling a large buffer costs a page fault every 4 KB, and several threads can share that work. On two cores it saves
// a twelfth of a check of 100 MB.
import { closeSync, fstatSync, openSync, read, readFileSync, statSync } from 'node:fs';
import { promisify } from 'node:util';

const LARGE_BYTES = 4e6;
/** As many as Node has threads for files. */
const PARTS = 4;

export async function readWhole(file: string): Promise<Buffer> {
  const { size } = statSync(file);
  return (size >= LARGE_BYTES && size < 2 ** 31 && (await readInParts(file, size))) || readFileSync(file);
}

/** Undefined if a read failed, or the file's size has changed. */
async function readInParts(file: string, size: number): Promise<Buffer | undefined> {
  const descriptor = openSync(file, 'r');
  const bytes = Buffer.allocUnsafe(size);
  const length = Math.ceil(size / PARTS);
  const reads = await Promise.allSettled(
    Array.from({ length: PARTS }, (_, index) => index * length).map((start) =>
      promisify(read)(descriptor, bytes, start, Math.min(length, size - start), start),
    ),
  );
  const total = reads.reduce((sum, result) => sum + (result.status === 'fulfilled' ? result.value.bytesRead : 0), 0);
  const isWhole = total === size && fstatSync(descriptor).size === size;
  closeSync(descriptor);
  return isWhole ? bytes : undefined;
}
