// Finds the replacements in a plan that the configuration did not ask for.
import { isObject, type Json, listAt, type Path, startsWith, stringAt, valueAt } from '../support/json';
import { parseResourceReference } from '../terraform/traversal';

/** The arguments of each resource block in a plan's `configuration`, by the block's full address. */
export function argumentsByAddress(
  module: Json | undefined,
  prefix = '',
  found = new Map<string, Json>(),
): Map<string, Json> {
  for (const resource of listAt(module, 'resources')) {
    found.set(prefix + stringAt(resource, 'address'), valueAt(resource, 'expressions') ?? {});
  }
  const calls = valueAt(module, 'module_calls');
  for (const [name, call] of Object.entries(isObject(calls) ? calls : {})) {
    argumentsByAddress(valueAt(call, 'module'), `${prefix}module.${name}.`, found);
  }
  return found;
}

/**
 * The attributes that force this entry's replacement, if the configuration sets none of them. If it sets one, the others
 * mean nothing: a provider also marks what merely becomes unknown in the new object.
 */
export function unsetCausesOf(entry: Json, blocks: () => ReadonlyMap<string, Json>): Path[] | undefined {
  const paths = listAt(entry, 'change', 'replace_paths').filter(Array.isArray) as Path[];
  const reason = stringAt(entry, 'action_reason') ?? 'replace_because_cannot_update';
  if (paths.length === 0 || reason !== 'replace_because_cannot_update') return undefined;
  const block = blocks().get(parseResourceReference(stringAt(entry, 'address') ?? '')?.resource ?? '');
  const causes = paths.filter((path) => !paths.some((other) => other.length > path.length && startsWith(other, path)));
  const change = valueAt(entry, 'change') ?? null;
  const unset = causes.map((path) => unsetPart(path, block, change));
  return unset.includes(undefined) ? undefined : (unset as Path[]);
}

/**
 * Cuts the path after the name of the argument. Returns undefined if the configuration sets that argument, or may set
 * it.
 */
function unsetPart(path: Path, block: Json | undefined, change: Json): Path | undefined {
  let written = block;
  for (const [index, step] of path.entries()) {
    if (written === undefined) return undefined;
    written = valueAt(written, step);
    // A list stands for nested blocks, and a number for one of them.
    if (Array.isArray(written) || (typeof step === 'number' && written !== undefined)) continue;
    const part = path.slice(0, index + 1);
    const [before, after, unknown] = ['before', 'after', 'after_unknown'].map((side) => valueAt(change, side, ...part));
    // An argument that evaluates to null is not set. Modules pass on their optional variables in this way.
    if (written !== undefined) return (after ?? null) === null && unknown !== true ? part : undefined;
    // A plan leaves `dynamic` blocks out of the configuration, so one of them may have written these.
    const mayBeDynamic = typeof step === 'number' || [before, after].some((value) => listAt(value).some(isObject));
    return mayBeDynamic ? undefined : part;
  }
  return undefined;
}
