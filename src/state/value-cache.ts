import type { Json } from '../support/json';
import type { JsonScanner } from './json-scanner';
import { parseSpan } from './json-spans';

const SLOT_BITS = 12;

/**
 * Decodes small JSON values, once for each spelling. Types, provider addresses and dependency lists repeat all
 * through a state, and comparing their bytes is several times cheaper than making strings of them.
 * The values are shared, so they must not be changed.
 */
export class ValueCache {
  private readonly starts = new Int32Array(1 << SLOT_BITS);
  private readonly lengths = new Int32Array(1 << SLOT_BITS);
  private readonly values: Json[] = new Array(1 << SLOT_BITS).fill(null);

  /** `adapt` is applied once to each decoded value. */
  constructor(
    private readonly json: JsonScanner,
    private readonly adapt?: (value: Json) => Json,
  ) {}

  decode(start: number, end: number): Json {
    const length = end - start;
    const slot = this.slotOf(start, end);
    if (this.lengths[slot] !== length || !this.same(this.starts[slot] as number, start, length)) {
      const value = parseSpan(this.json.bytes, { start, end });
      this.values[slot] = this.adapt ? this.adapt(value) : value;
      this.starts[slot] = start;
      this.lengths[slot] = length;
    }
    return this.values[slot] as Json;
  }

  private slotOf(start: number, end: number): number {
    const { view, bytes } = this.json;
    let hash = end - start;
    let at = start;
    for (; at + 4 <= end; at += 4) hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at, true), 0x9e3779b1);
    for (; at < end; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x9e3779b1);
    return hash >>> (32 - SLOT_BITS);
  }

  private same(left: number, right: number, length: number): boolean {
    const { view, bytes } = this.json;
    let at = 0;
    for (; at + 4 <= length; at += 4) if (view.getInt32(left + at) !== view.getInt32(right + at)) return false;
    for (; at < length; at++) if (bytes[left + at] !== bytes[right + at]) return false;
    return true;
  }
}
