// Takes ids from the import examples in a provider's manual. Many upgraders parse the id first, and stop at a made-up
// one.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { JsonObject } from '../../src/support/json';

/** An example id for each type. */
export type Ids = ReadonlyMap<string, string>;

const IMPORT = /terraform import +([\w-]+)\.\S+ +["']?([^\s"']+)/g;

/** From `sources/terraform-provider-NAME` at the release's tag. Empty without that clone or tag. */
export function documentedIds(sources: string | undefined, provider: string, version: string): Ids {
  if (!sources) return new Map();
  const clone = join(sources, `terraform-provider-${provider}`);
  const search = ['-C', clone, 'grep', '-h', 'terraform import', `v${version}`, '--', 'website', 'docs'];
  const lines = spawnSync('git', search, { encoding: 'utf8', maxBuffer: 1 << 26 }).stdout ?? '';
  // Reverse the matches so that the first example of a page wins. It is usually the most complete.
  return new Map([...lines.matchAll(IMPORT)].reverse().map(([, type = '', id = '']) => [type, id]));
}

/**
 * Sets `id` to the example for this type, and an argument such as `service_plan_id` to the example for the type that it
 * names.
 */
export function withIds(object: JsonObject, type: string, ids: Ids): JsonObject {
  const provider = type.slice(0, type.indexOf('_'));
  const entries = Object.entries(object).map(([name, value]) => {
    const owner = name === 'id' ? type : name.endsWith('_id') && `${provider}_${name.slice(0, -'_id'.length)}`;
    return [name, (owner && value && typeof value === 'string' && ids.get(owner)) || value];
  });
  return Object.fromEntries(entries);
}
