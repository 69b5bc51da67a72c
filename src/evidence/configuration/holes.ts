// A template keeps its known text, with a hole for each unknown part, so that it can still be decoded.
import { type ConfigValue, isConfigObject, UNKNOWN } from './model';

/** A private-use character, which YAML and JSON both take for ordinary text. */
export const HOLE = '\uf8f0';

/** A few aliases or locals that repeat each other can stand for billions of values. */
const MOST_VALUES = 1_000_000;

/** A string with a hole is unknown, and so is an object with such a key, which could be any key. */
export function closeHoles(value: ConfigValue): ConfigValue {
  let left = MOST_VALUES;
  function close(inner: ConfigValue): ConfigValue {
    if (--left < 0) return UNKNOWN;
    if (typeof inner === 'string') return inner.includes(HOLE) ? UNKNOWN : inner;
    if (Array.isArray(inner)) return inner.map(close);
    if (!isConfigObject(inner)) return inner;
    const entries = Object.entries(inner);
    if (entries.some(([key]) => key.includes(HOLE))) return UNKNOWN;
    return Object.fromEntries(entries.map(([key, member]) => [key, close(member)]));
  }
  const closed = close(value);
  return left < 0 ? UNKNOWN : closed;
}
