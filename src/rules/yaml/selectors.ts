// Parses and follows the paths in rules, such as `spec[*].(container|init_container)[0].name`.
import type { Instance } from '../../state/model';
import { isObject, type Json, listAt, type Path, valueAt } from '../../support/json';

export interface Selected {
  readonly path: Path;
  /** Undefined when the last key is absent. */
  readonly value: Json | undefined;
}

export type Selector = (instance: Instance) => Selected[];

type SelectorStep = '*' | number | string[];

const parseSteps = (text: string): SelectorStep[] =>
  (text.match(/\[[^\]]+\]|[\w|-]+/g) ?? []).map((step) => {
    if (step[0] !== '[') return step.split('|');
    return step === '[*]' ? '*' : Number(step.slice(1, -1));
  });

/** For a path without wildcards. */
export const plainPath = (text: string): Path => parseSteps(text).flat();

/** Only the last key can be absent. If an earlier step is missing, nothing is selected. */
export function compileSelector(text: string, root: 'attribute' | 'field' = 'attribute'): Selector {
  const [names, ...steps] = parseSteps(text) as [string[], ...SelectorStep[]];
  return (instance) => {
    if (root === 'attribute' && !instance.hasAttributes) return [];
    const start = names.map((name): Selected => ({ path: [name], value: instance[root](name) }));
    return steps.reduce((found, step) => found.flatMap((parent) => descend(parent, step)), start);
  };
}

function descend({ path, value }: Selected, step: SelectorStep): Selected[] {
  if (step === '*') return listAt(value).map((element, index) => ({ path: [...path, index], value: element }));
  if (typeof step === 'number')
    return step < listAt(value).length ? [{ path: [...path, step], value: valueAt(value, step) }] : [];
  return isObject(value) ? step.map((key) => ({ path: [...path, key], value: valueAt(value, key) })) : [];
}

/**
 * Fills `{path}` with attributes and `$1` with groups. Undefined if an attribute is missing, empty, a list or an
 * object.
 */
export function fillTemplate(
  template: string,
  instance: Instance,
  groups: readonly (string | null | undefined)[] = [],
): string | undefined {
  let isComplete = true;
  const text = template.replace(/\{([\w.[\]-]+)\}|\$(\d)/g, (_, path?: string, group?: string) => {
    if (!path) return groups[Number(group)] ?? '';
    const json = instance.rawJson(['attributes', ...plainPath(path)]) ?? 'null';
    const value: Json = JSON.parse(json);
    isComplete &&= typeof value !== 'object' && value !== '';
    return typeof value === 'string' ? value : json;
  });
  return isComplete ? text : undefined;
}
