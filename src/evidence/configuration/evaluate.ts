import { resolve } from 'node:path';
import { orElse } from '../../support/errors';
import { readRegularText } from '../../support/text';
import { decodeJson, decodeYaml } from './decode';
import { parseTemplate } from './expressions';
import { closeHoles, HOLE } from './holes';
import { type ConfigObject, type ConfigValue, configAt, isConfigObject, UNKNOWN } from './model';
import type { Attribute, Expression } from './syntax';

export interface Scope {
  /** The directory that relative file names are resolved against. */
  readonly root: string;
  /** Resolves `var.name`, `local.name` and the like. Returns undefined for anything else. */
  member?(object: string, name: string): ConfigValue | undefined;
  /** How the `file` function reads a file. The default is from the disk. */
  readonly readText?: (file: string) => string;
  /** The variables that were passed to `templatefile`. */
  readonly names?: ConfigObject;
}

/** Evaluates an attribute. Its strings may still hold holes for their unknown parts. */
export function evaluateAttribute(attribute: Pick<Attribute, 'expression'>, scope: Scope): ConfigValue {
  try {
    return evaluate(attribute.expression(), scope);
  } catch (error) {
    // The expression is nested too deeply, or a string has grown too long.
    if (error instanceof RangeError) return UNKNOWN;
    throw error;
  }
}

export const valueOfAttribute = (attribute: Pick<Attribute, 'expression'>, scope: Scope): ConfigValue =>
  closeHoles(evaluateAttribute(attribute, scope));

const orUnknown = (value: ConfigValue | undefined): ConfigValue => (value === undefined ? UNKNOWN : value);

const asText = (value: ConfigValue): string => (value === UNKNOWN || typeof value === 'object' ? HOLE : String(value));

function evaluate(expression: Expression, scope: Scope): ConfigValue {
  const inner = (part: Expression): ConfigValue => evaluate(part, scope);
  switch (expression.kind) {
    case 'value':
      return expression.value;
    case 'tuple':
      return expression.items.map(inner);
    case 'template':
      return expression.items.map(inner).map(asText).join('');
    case 'object': {
      const entries = expression.entries.map(([key, value]) => [asText(inner(key)), inner(value)] as const);
      return entries.some(([key]) => key.includes(HOLE)) ? UNKNOWN : Object.fromEntries(entries);
    }
    case 'name':
      return orUnknown(configAt(scope.names, expression.name));
    case 'index': {
      const { of } = expression;
      const key = inner(expression.key);
      if (typeof key !== 'string' && typeof key !== 'number') return UNKNOWN;
      const member = of.kind === 'name' ? scope.member?.(of.name, String(key)) : undefined;
      return member === undefined ? orUnknown(configAt(inner(of), key)) : member;
    }
    case 'call':
      return orUnknown(FUNCTIONS.get(expression.name)?.(expression.parameters.map(inner), scope));
  }
}

type Builtin = (parameters: ConfigValue[], scope: Scope) => ConfigValue | undefined;

const onText =
  (transform: (text: string, scope: Scope) => ConfigValue | undefined): Builtin =>
  ([text], scope) =>
    typeof text === 'string' ? transform(text, scope) : undefined;

const FUNCTIONS = new Map<string, Builtin>([
  ['jsondecode', onText(decodeJson)],
  ['yamldecode', onText(decodeYaml)],
  ['provider::kubernetes::manifest_decode', onText(decodeYaml)],
  ['file', onText(readFile)],
  ['templatefile', renderFile],
  ['trimspace', onText((text) => text.trim())],
  ['chomp', onText((text) => text.replace(/[\r\n]+$/, ''))],
  ['sensitive', ([value]) => value],
  ['nonsensitive', ([value]) => value],
  ['jsonencode', ([value = UNKNOWN]) => JSON.stringify(closeHoles(value), (_, v) => (v === UNKNOWN ? HOLE : v))],
  ['concat', (lists) => (lists.every(Array.isArray) ? lists.flat() : undefined)],
  ['merge', (maps) => (maps.every(isConfigObject) ? Object.fromEntries(maps.flatMap(Object.entries)) : undefined)],
  ['toset', ([list]) => (isListOfText(list) ? [...new Set(list)].sort() : undefined)],
]);

const isListOfText = (value: ConfigValue | undefined): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

function readFile(name: string, { root, readText = readRegularText }: Scope): string | undefined {
  // A missing file is no error: it may be generated later, or its name may be partly unknown.
  return orElse(undefined, () => readText(resolve(root, name)));
}

function renderFile([name, given]: ConfigValue[], scope: Scope): ConfigValue | undefined {
  const template = typeof name === 'string' && !scope.names ? readFile(name, scope) : undefined;
  if (template === undefined) return undefined;
  const names = isConfigObject(given) ? given : {};
  return evaluate(parseTemplate(template.replaceAll('\r\n', '\n')), {
    root: scope.root,
    readText: scope.readText,
    names,
  });
}
