import type { JsonScanner } from './json-scanner';

const SLOT_BITS = 12;

/**
 * Remembers what small pieces of a state were decoded to. Types, provider addresses and dependency lists repeat all
 * through a state, and comparing their bytes is several times cheaper than decoding and checking them again.
 * The values are shared, so they must not be changed.
 */
export class ValueCache<T> {
  private readonly starts = new Int32Array(1 << SLOT_BITS);
  private readonly lengths = new Int32Array(1 << SLOT_BITS);
  private readonly values: (T | undefined)[] = new Array(1 << SLOT_BITS).fill(undefined);
  private slot = 0;

  constructor(private readonly json: JsonScanner) {}

  /** What was kept for the same bytes, if anything. */
  recall(start: number, end: number): T | undefined {
    const { view } = this.json;
    const length = end - start;
    let hash = length;
    let at = start;
    for (; at + 4 <= end; at = (at + 4) | 0)
      hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at, true), 0x9e3779b1);
    for (; at < end; at++) hash = Math.imul(hash ^ view.getUint8(at), 0x9e3779b1);
    const slot = hash >>> (32 - SLOT_BITS);
    this.slot = slot;
    const isSame =
      this.lengths[slot] === length && this.json.agreement(this.starts[slot] as number, start, length) >= length;
    return isSame ? this.values[slot] : undefined;
  }

  /** For the bytes that `recall` has just failed to find. */
  keep(start: number, end: number, value: T): void {
    this.values[this.slot] = value;
    this.starts[this.slot] = start;
    this.lengths[this.slot] = end - start;
  }
}
