// Finds arguments whose value an upgrader loses. That causes no error, but the next plan changes or replaces the
// object.

import type { ResourceSchema } from '../provider/schema';
import { isObject, type Json, type JsonObject } from '../support/json';

/**
 * Reports only a value that is gone from the whole object, or a number that has taken another attribute's value.
 * Healthy upgraders reword strings, convert units and move values, so those changes are ignored.
 */
export function changedArguments(before: JsonObject, after: Json, { members }: ResourceSchema): string[] {
  if (!isObject(after)) return [];
  const newValues = (): string =>
    JSON.stringify(Object.keys(after).flatMap((name) => (before[name] === after[name] ? [] : [after[name]])));
  return Object.keys(before).filter((name) => {
    const [member, was, is] = [members.get(name), before[name], after[name]];
    if (was === is || name === 'id' || !member?.isArgument || member.isDeprecated) return false;
    if (member.type !== (typeof was === 'boolean' ? 'bool' : typeof was)) return false;
    if (was && !is)
      return was === true || typeof was === 'number' || !newValues().includes(JSON.stringify(was).slice(1, -1));
    return typeof was === 'number' && Boolean(is) && Object.values(before).includes(is as Json);
  });
}
