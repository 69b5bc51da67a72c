// Many upgraders parse the id first, so a made-up one hides what they do next. The manual's import examples get further.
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
  // The first example of a page is the fullest, so it has to be the one that stays.
  return new Map([...lines.matchAll(IMPORT)].reverse().map(([, type = '', id = '']) => [type, id]));
}

/** Gives the object its own type's id, and each argument such as `service_plan_id` that of the type it names. */
export function withIds(object: JsonObject, type: string, ids: Ids): JsonObject {
  const provider = type.slice(0, type.indexOf('_'));
  const entries = Object.entries(object).map(([name, value]) => {
    const owner = name === 'id' ? type : name.endsWith('_id') && `${provider}_${name.slice(0, -'_id'.length)}`;
    return [name, (owner && value && typeof value === 'string' && ids.get(owner)) || value];
  });
  return Object.fromEntries(entries);
}
