// Without the provider's schema, the names that the state holds are the only guide to an attribute's spelling.
import type { Instance } from '../state/model';

/** Shorter names, such as `id` and `ip`, are alike by chance. */
const SHORTEST = 4;

function namesIn(instances: readonly Instance[]): Set<string> {
  const names = new Set<string>();
  for (const instance of instances) for (const name of Object.keys(instance.attributes())) names.add(name);
  return names;
}

/** The top-level names that an edit adds, that no instance of the type has, and that nearly match one that stays. */
export function misspelledAttributes(
  before: readonly Instance[],
  after: readonly Instance[],
  ofType: readonly Instance[],
): { name: string; meant: string }[] {
  const [earlier, later] = [namesIn(before), namesIn(after)];
  const added = [...later].filter((name) => !earlier.has(name));
  if (added.length === 0) return [];
  const stored = namesIn(ofType);
  // An edit that removes the similar name is a renaming.
  const kept = [...stored].filter((name) => name.length >= SHORTEST && (later.has(name) || !earlier.has(name)));
  return added.flatMap((name) => {
    const meant = !stored.has(name) && kept.find((other) => isNearMiss(name, other));
    return meant ? { name, meant } : [];
  });
}

/** Apart from case and separators, one letter is added, left out or replaced, or two are swapped. */
function isNearMiss(one: string, other: string): boolean {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');
  let [a, b] = [plain(one), plain(other)];
  while (a && a[0] === b[0]) [a, b] = [a.slice(1), b.slice(1)];
  while (a && a.at(-1) === b.at(-1)) [a, b] = [a.slice(0, -1), b.slice(0, -1)];
  // Digits tell real attributes apart, as in ipv4_address and ipv6_address.
  if (/\d/.test(a + b)) return false;
  return (a.length <= 1 && b.length <= 1) || (a.length === 2 && b === `${a[1]}${a[0]}`);
}
