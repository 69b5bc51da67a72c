// A provider reports only the first value that it cannot decode. Comparing the two schemas shows all of them.
import type { CtyType } from '../../src/state/cty';

/** `path: old -> new` for each attribute whose stored form may not be read as its new type. */
export function retyped(older: CtyType, newer: CtyType, path = ''): string[] {
  const [was, is] = [kindOf(older), kindOf(newer)];
  if (was !== is) return is === 'string' && (was === 'number' || was === 'bool') ? [] : [`${path}: ${was} -> ${is}`];
  if (typeof older === 'string' || typeof newer === 'string' || older[0] === 'tuple' || newer[0] === 'tuple') return [];
  if (older[0] !== 'object') return retyped(older[1], newer[1] as CtyType, `${path}[*]`);
  const members = newer[1] as Readonly<Record<string, CtyType>>;
  return Object.entries(older[1]).flatMap(([name, type]) => {
    const now = members[name];
    return now ? retyped(type, now, path ? `${path}.${name}` : name) : [];
  });
}

/** Lists and sets are stored alike. */
const kindOf = (type: CtyType): string => (typeof type === 'string' ? type : type[0] === 'set' ? 'list' : type[0]);
