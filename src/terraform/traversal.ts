// Addresses in a state are HCL traversals: names joined by dots, with literal keys in brackets.
import { parseJson } from '../support/json';

export interface Step {
  readonly name?: string;
  readonly key?: string | number;
}

const NAME = '[A-Za-z_\\u0080-\\uffff][\\w\\u0080-\\uffff-]*';
const STRING = '"(?:[^"\\\\\\n]|\\\\.)*"';
const STEP = new RegExp(` *(?:(?:^|\\.) *(${NAME})|\\[ *(?:(\\d+)|(${STRING})) *\\])`, 'y');
const UNKEYED_MODULE = new RegExp(`^module\\.${NAME}(?:\\.module\\.${NAME})*$`);

const WHOLE_NAME = new RegExp(`^${NAME}$`);

export const isName = (text: string): boolean => WHOLE_NAME.test(text);

export function parseTraversal(text: string): Step[] | undefined {
  const steps: Step[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < text.length; ) {
    const [, name, number, quoted] = STEP.exec(text) ?? [];
    const key = quoted ? unquote(quoted) : number && Number(number);
    if (name === undefined && key === undefined) return undefined;
    steps.push(name === undefined ? { key } : { name });
  }
  return steps[0]?.name && text[0] !== '.' ? steps : undefined;
}

function unquote(quoted: string): string | undefined {
  const json = quoted.replace(/\\\\|\\U([\da-fA-F]{8})/g, (found, hex?: string) =>
    hex && Number.parseInt(hex, 16) <= 0x10ffff ? String.fromCodePoint(Number.parseInt(hex, 16)) : found,
  );
  return (parseJson(json) as string | undefined)?.replace(/([$%])\1\{/g, '$1{');
}

/** Takes the leading `module.name[key]` steps off `steps`, and returns them without their keys. */
function takeModules(steps: Step[]): string[] {
  const modules: string[] = [];
  while (steps[0]?.name === 'module' && steps[1]?.name) {
    modules.push(`module.${steps[1].name}`);
    steps.splice(0, steps[2] && !steps[2].name ? 3 : 2);
  }
  return modules;
}

/** A module instance's address without keys, as the configuration knows it. Undefined if it is malformed. */
export function unkeyedModule(text: string): string | undefined {
  if (text === '' || UNKEYED_MODULE.test(text)) return text;
  const steps = parseTraversal(text);
  const modules = steps && takeModules(steps);
  return steps?.length === 0 ? modules?.join('.') : undefined;
}

/** A resource's address without its modules' keys. A malformed module counts as the root. */
export const configuredAddress = (resource: { module: string; localAddress: string }): string =>
  [unkeyedModule(resource.module), resource.localAddress].filter(Boolean).join('.');

export interface ResourceReference {
  /** The address without any keys. */
  readonly resource: string;
  /** Whether it ends in an instance key. */
  readonly keyed: boolean;
}

export function parseResourceReference(text: string): ResourceReference | undefined {
  const steps = parseTraversal(text);
  if (!steps) return undefined;
  const modules = takeModules(steps);
  const keyed = steps.at(-1)?.key !== undefined;
  const names = (keyed ? steps.slice(0, -1) : steps).map((step) => step.name);
  const length = names[0] === 'data' || names[0] === 'ephemeral' ? 3 : 2;
  if (names.length !== length || names.includes(undefined) || names[0] === 'module') return undefined;
  return { resource: [...modules, ...names].join('.'), keyed };
}
