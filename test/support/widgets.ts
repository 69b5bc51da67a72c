// Small states for the commands that need no rule.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folder } from './cli';
import { resourceOf, stateText } from './states';

export const widget = (name, attributes = {}, fields = {}) =>
  resourceOf('acme/acme', `acme_widget.${name}`, [{ attributes: { id: name, ...attributes }, ...fields }]);

/** One entry of `sensitive_attributes`. */
export const mark = (name, ...keys) => [
  { type: 'get_attr', value: name },
  ...keys.map((key) => ({ type: 'index', value: { value: key, type: typeof key } })),
];

/** `state` is a list of resources, or the file's content. */
export function localRoot(state, files = {}) {
  const target = folder({ 'terraform.tfstate': Array.isArray(state) ? stateText(state) : state, ...files });
  const file = join(target, 'terraform.tfstate');
  const read = () => readFileSync(file, 'utf8');
  return {
    target,
    file,
    read,
    original: read(),
    write: (resources, more) => writeFileSync(file, stateText(resources, more)),
    resources: () => JSON.parse(read()).resources,
    instance: () => JSON.parse(read()).resources[0].instances[0],
    names: () => readdirSync(target),
  };
}
