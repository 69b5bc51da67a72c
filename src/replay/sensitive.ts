// Keeps a secret marked as sensitive when an upgrader moves or renames it.

import type { Members, ResourceSchema } from '../provider/schema';
import { type CtyType, memberType } from '../state/cty';
import { type Instance, pathOfSteps } from '../state/model';
import { stepFor } from '../state/sensitive-paths';
import { isObject, type Json, listAt, type Path, startsWith, valueAt } from '../support/json';

const leavesOf = (value: Json | undefined): Json[] =>
  typeof value === 'object' && value !== null
    ? Object.values(value).flatMap(leavesOf)
    : value && value !== true
      ? [value]
      : [];

/**
 * Builds `sensitive_attributes` after an upgrade. It marks the values that were marked before, and those that the
 * schema marks.
 */
export function sensitiveSteps(instance: Instance, upgraded: Json, schema: ResourceSchema): Json[] {
  const marked = listAt(instance.sensitiveSteps).map(pathOfSteps);
  const stored = instance.attributes();
  const secrets = new Set(marked.flatMap((path) => leavesOf(valueAt(stored, ...path))));
  const holdsSecret = (value: Json): boolean => leavesOf(value).some((leaf) => secrets.has(leaf));

  function visit(value: Json, type: CtyType, members: Members | undefined, path: Path, steps: Json[]): Json[] {
    if (marked.some((old) => old.length === path.length && startsWith(path, old))) return [steps];
    if (typeof type === 'string' || typeof value !== 'object' || value === null)
      return holdsSecret(value) ? [steps] : [];
    const found = (isObject(value) ? Object.entries(value) : [...value.entries()]).flatMap(([key, inner]): Json[] => {
      const member = type[0] === 'object' ? members?.get(key as string) : undefined;
      const innerSteps = [...steps, stepFor(key, type[0] === 'map')];
      if (member?.isSensitive) return [innerSteps];
      return visit(
        inner,
        memberType(type, key) ?? 'string',
        type[0] === 'object' ? member?.members : members,
        [...path, key],
        innerSteps,
      );
    });
    // An element of a set has no path of its own, so the whole set is marked.
    return type[0] === 'set' && found.length > 0 ? [steps] : found;
  }
  return visit(upgraded, schema.type, schema.members, [], []);
}
