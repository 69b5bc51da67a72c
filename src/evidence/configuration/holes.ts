// A hole is a marker for the unknown part of a template. The known text around it can then still be decoded.
import { type ConfigValue, isConfigObject, UNKNOWN } from './model';

/** A private-use character, which YAML and JSON both take for ordinary text. */
export const HOLE = '\uf8f0';

/** A limit, because a few aliases or locals that repeat each other can expand to billions of values. */
const MOST_VALUES = 1_000_000;

/**
 * Replaces each string that has a hole with UNKNOWN. An object with such a key is unknown too, since it could be any
 * key.
 */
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
