// `init` records a checksum of the backend block. It is the only way to tell a block that has changed since from one
// that `-backend-config` overrode. The format is that of `Value.Hash` in go-cty.
import { crc32 } from 'node:zlib';
import { isObject, type Json, type JsonObject, valueAt } from '../support/json';

const MAPS = ['headers', 'labels', 'tags', 'state_tags', 'lock_tags', 'env'];
/** The other collections are sets. */
const LISTS = ['impersonate_service_account_delegates', 'config_paths', 'args'];

/** `saved` is what `init` recorded. It names every setting that the backend has, so it serves as the schema. */
export const backendHash = (type: string, block: JsonObject, saved: JsonObject): number =>
  crc32(`<${JSON.stringify(type)};${spell(block, saved, '')};>`);

function spell(value: Json | undefined, saved: Json | undefined, name: string): string {
  // A block that may be repeated is a list, and an empty one if it is absent.
  const isBlockList = Array.isArray(saved) && (name === 'exec' || isObject(saved[0]));
  if (value === undefined || value === null) return isBlockList ? '[]' : '~';
  if (isBlockList) return `[${spell(value, saved[0], '')};]`;
  if (Array.isArray(value)) {
    const items = value.map((item) => `${spell(item, '', '')};`);
    return `[${(LISTS.includes(name) ? items : [...new Set(items)].sort()).join('')}]`;
  }
  if (isObject(value)) {
    const namesOf = (object: Json | undefined): string[] => Object.keys(isObject(object) ? object : value).sort();
    if (MAPS.includes(name)) {
      return `{${namesOf(value)
        .map((key) => `${JSON.stringify(key)}:${spell(value[key], '', '')};`)
        .join('')}}`;
    }
    const names = [...new Set([...namesOf(saved), ...namesOf(value)])].sort();
    return `<${names.map((key) => `${spell(value[key], valueAt(saved, key), key)};`).join('')}>`;
  }
  if (typeof saved === 'boolean') return String(value) === 'true' ? 'T' : 'F';
  return typeof saved === 'number' ? String(value) : JSON.stringify(String(value));
}
