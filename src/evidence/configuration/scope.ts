// Resolves the names in one module's expressions.
import { relative } from 'node:path';
import { evaluateAttribute, type Scope } from './evaluate';
import { type ConfigValue, isConfigObject, UNKNOWN } from './model';
import { attributeOf, attributesOf, blocksOf, type ModuleFile, namedBlocks } from './module-files';
import { type Block, bareText } from './syntax';

/** A `module` block, and the scope that it is written in. */
export interface Call {
  readonly block: Block;
  readonly scope: Scope;
}

/**
 * A root's variables are unknown unless `rootValues` has them. Their defaults are not used, since any run can override
 * them.
 */
export function scopeOf(
  root: string,
  folder: string,
  files: readonly ModuleFile[],
  call?: Call,
  rootValues?: ReadonlyMap<string, ConfigValue>,
): Scope {
  const locals = attributesOf(blocksOf(files, 'locals', 0));
  const variables = namedBlocks(files, 'variable', 1);
  const values = new Map<string, ConfigValue>();

  function lookUp(object: string, name: string): ConfigValue {
    if (object === 'path') return name === 'module' ? relative(root, folder) || '.' : name === 'root' ? '.' : UNKNOWN;
    if (object === 'local') {
      const local = locals.get(name);
      return local ? evaluateAttribute(local, scope) : UNKNOWN;
    }
    const variable = variables.get(name);
    if (!call || !variable) return rootValues?.get(name) ?? UNKNOWN;
    const given = attributeOf(call.block, name) ?? attributeOf(variable, 'default');
    const value = given ? evaluateAttribute(given, call.scope) : UNKNOWN;
    return isTakenUnchanged(value, bareText(attributeOf(variable, 'type')) ?? 'any') ? value : UNKNOWN;
  }

  const scope: Scope = {
    root,
    member(object, name) {
      if (!['path', 'local', 'var'].includes(object)) return undefined;
      const key = `${object}.${name}`;
      if (!values.has(key)) {
        // Set it to unknown first, so that a local which refers to itself does not recurse for ever.
        values.set(key, UNKNOWN);
        values.set(key, lookUp(object, name));
      }
      return values.get(key);
    },
  };
  return scope;
}

/**
 * Whether the variable takes the value unchanged. Its type may convert the value, and `nullable` may replace a null.
 */
function isTakenUnchanged(value: ConfigValue, type: string): boolean {
  if (value === null) return false;
  if (type === 'any') return true;
  const [, kind, element = ''] = /^(list|map)\((string|number|bool)\)$/.exec(type) ?? [];
  if (kind === 'list') return Array.isArray(value) && value.every((item) => isTakenUnchanged(item, element));
  if (kind === 'map')
    return isConfigObject(value) && Object.values(value).every((item) => isTakenUnchanged(item, element));
  return typeof value === (type === 'bool' ? 'boolean' : type);
}
