// A provider drops a stored attribute that it does not know, so replay passes it. But `terraform show` then fails.
import type { Members, ResourceSchema } from '../provider/schema';
import type { Instance } from '../state/model';
import { formatPath, isObject, type Json } from '../support/json';

/** Their names, without indices or keys. An instance of another schema version has other attributes, and gives none. */
export function unknownAttributes(instance: Instance, schema: ResourceSchema | undefined): string[] {
  if (!schema || !instance.hasAttributes || Number(instance.schemaVersion) !== schema.version) return [];
  return unknownIn(instance.attributes(), schema.members).map(formatPath);
}

function unknownIn(object: Json | undefined, members: Members): string[][] {
  return Object.entries(isObject(object) ? object : {}).flatMap(([name, value]) => {
    const member = members.get(name);
    if (!member) return [[name]];
    const { members: inner, nesting } = member;
    if (!inner || value === null) return [];
    const objects = nesting === 'single' || nesting === 'group' ? [value] : Object.values(value);
    return objects.flatMap((each) => unknownIn(each, inner)).map((path) => [name, ...path]);
  });
}
