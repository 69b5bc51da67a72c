// Filling a large buffer costs a page fault every 4 KB. Huge pages save a tenth of a check or a repair at 100 MB.
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { orElse } from './errors';

/** Below this, loading the native call costs more than it saves. */
const LARGE_BYTES = 3e7;
const PAGE = 0x10000;
const MADV_HUGEPAGE = 14;
const MADV_POPULATE_WRITE = 23;
/** A repair changes the length of a state by far less. */
const SLACK = 1.02;

let prepared: Buffer | undefined;

/** Its content is undefined. */
export function allocate(length: number): Buffer {
  const ready = prepared;
  if (ready && length >= LARGE_BYTES && length <= ready.length) {
    prepared = undefined;
    return ready.subarray(0, length);
  }
  const buffer = Buffer.allocUnsafe(length);
  if (isWorthAdvice(length)) orElse(undefined, () => madvise()(...pagesOf(buffer), MADV_HUGEPAGE));
  return buffer;
}

/**
 * Has another thread fetch the memory for a later `allocate` of about this length, which saves another tenth of a
 * repair. Returns what frees it if it was not used.
 */
export function prepareBuffer(length: number): () => void {
  if (prepared || !isWorthAdvice(length)) return () => {};
  const buffer = allocate(Math.ceil(length * SLACK));
  // The callback keeps the buffer alive while the thread works on it.
  orElse(undefined, () => madvise().async(...pagesOf(buffer), MADV_POPULATE_WRITE, () => buffer));
  prepared = buffer;
  return () => {
    prepared = undefined;
  };
}

const isWorthAdvice = (length: number): boolean => length >= LARGE_BYTES && process.platform === 'linux';

const koffi = (): typeof import('koffi') => require('koffi');

/** Advice never changes the content of memory, so it does not matter if it fails. */
const madvise = () => koffi().load(null).func('int madvise(uintptr, size_t, int)');

const pagesOf = (buffer: Buffer): [start: bigint, length: number] => [
  (koffi().address(buffer) | BigInt(PAGE - 1)) + 1n,
  buffer.length - 2 * PAGE,
];

/** Like `readFileSync`, into a buffer from `allocate`. */
export function readLarge(file: string): Buffer {
  const { size } = statSync(file);
  if (size < LARGE_BYTES || size >= 2 ** 31) return readFileSync(file);
  const descriptor = openSync(file, 'r');
  try {
    const buffer = allocate(size);
    let length = 0;
    for (let read = 1; read > 0 && length < size; length += read) {
      read = readSync(descriptor, buffer, length, size - length, length);
    }
    return buffer.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}
