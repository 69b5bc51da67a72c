import { type Scope, valueOfAttribute } from './evaluate';
import { type ConfigObject, type ConfigValue, isConfigObject } from './model';
import type { Body } from './syntax';

/** The backend settings that may be written as nested blocks. */
const NESTED_BLOCKS = ['workspaces', 'assume_role', 'assume_role_with_web_identity', 'endpoints', 'exec'];

export function settingsOf(block: Body, scope: Scope): ConfigObject {
  const settings = Object.fromEntries<ConfigValue>(
    block.attributes.map((each) => [each.name, valueOfAttribute(each, scope)]),
  );
  for (const name of NESTED_BLOCKS) {
    const [nested] = block.blocks(name, 0);
    if (nested && !isConfigObject(settings[name])) settings[name] = settingsOf(nested, scope);
  }
  return settings;
}
