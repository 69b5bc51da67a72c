// Quick text searches that let most runs skip the parser. If the text is unusual, they answer "maybe".

import { isObject, type Json, parseJson, stringAt, valueAt } from '../../support/json';
import { lineAt } from '../../support/text';
import { type Provider, parseProvider } from '../../terraform/provider-address';
import type { Requirement } from './model';
import { isLocalSource, type Source } from './sources';

const GAP = String.raw`(?:\s|/\*[^*]*\*/)*`;
const HCL_BACKEND = new RegExp(
  String.raw`\b(?:(?:backend|state_store)\b${GAP}(?:"[\w-]+"|[\w-]+)|cloud|encryption)${GAP}\{`,
);
const TERRAFORM_BLOCK = new RegExp(String.raw`\bterraform${GAP}\{`);
/** Any `backend` in a `terraform` block, however it goes on, and one outside every block. */
const MISTYPED_BACKEND = /^terraform\s*\{(?:.|\r?\n(?!\}))*?\sbackend\b|^backend\s+"/m;

export function mayHoldBackend({ text, isJson, failure }: Source): boolean {
  if (failure) return true;
  if (isJson) return text.includes('"terraform"') && /"(backend|cloud|encryption|state_store)"\s*:/.test(text);
  if (!TERRAFORM_BLOCK.test(text) && !text.includes('backend')) return false;
  const code = text.replace(/^[ \t]*(#|\/\/).*/gm, '');
  return (TERRAFORM_BLOCK.test(code) && HCL_BACKEND.test(code)) || MISTYPED_BACKEND.test(code);
}

/** The relative `source` of each module block. Resources and provisioners have arguments of that name too. */
export function localSourcesIn({ text, isJson }: Source): string[] {
  if (!text.includes('module')) return [];
  if (isJson) return under(parseJson(text), 'module', '*', 'source').map(String).filter(isLocalSource);
  const sources: string[] = [];
  let block = '';
  const tokens = /^[ \t]*(?:(?:#|\/\/).*|(module|resource|data|locals)\b[ \t]*["\w{])|\bsource\s*=\s*"(\.[^"\n]*)"/gm;
  for (const [, opened, source = ''] of text.matchAll(tokens)) {
    block = opened ?? block;
    if (block === 'module' && isLocalSource(source)) sources.push(source);
  }
  return sources;
}

/** In the JSON syntax a list of objects can stand wherever an object can. */
function under(json: Json | undefined, ...keys: string[]): Json[] {
  if (json === undefined) return [];
  if (Array.isArray(json)) return json.flatMap((item) => under(item, ...keys));
  const [key, ...rest] = keys;
  if (key === undefined) return [json];
  const values = key === '*' && isObject(json) ? Object.values(json) : [valueAt(json, key)];
  return values.flatMap((value) => under(value, ...rest));
}

type Entry = readonly [source: string, constraint: string | undefined];

/** The old way to constrain a provider, which Terraform still honours. */
const VERSION_IN_PROVIDER_BLOCK = /\bprovider\s+"?[\w-]+"?\s*\{(?:[^{}]|\{[^{}]*\})*?\bversion\s*=/;

export function mayRequire(source: Source, test: (provider: Provider, constraint: string) => boolean): boolean {
  const requirements = glanceAtRequirements(source);
  return (
    requirements?.some(({ provider, constraint }) => constraint !== undefined && test(provider, constraint)) ?? true
  );
}

/** Undefined if only the parser can tell. Each is located at the first `required_providers`. */
export function glanceAtRequirements({ file, text, isJson, failure }: Source): Requirement[] | undefined {
  const hasOldConstraint = isJson
    ? text.includes('"provider"') && under(parseJson(text), 'provider', '*', 'version').length > 0
    : VERSION_IN_PROVIDER_BLOCK.test(text);
  if (failure || hasOldConstraint) return undefined;
  const offset = text.indexOf('required_providers');
  if (offset < 0) return [];
  const location = { file, line: lineAt(text, offset) };
  return (isJson ? jsonEntries(text) : hclEntries(text))?.flatMap(([address, constraint]) => {
    const provider = parseProvider(address);
    return provider ? { provider, constraint, location } : [];
  });
}

function jsonEntries(text: string): Entry[] | undefined {
  const json = parseJson(text);
  if (json === undefined) return undefined;
  return under(json, 'terraform', 'required_providers').flatMap((block) =>
    Object.entries(isObject(block) ? block : {}).map(
      ([name, entry]): Entry => [stringAt(entry, 'source') ?? name, stringAt(entry) ?? stringAt(entry, 'version')],
    ),
  );
}

/** Undefined unless every block is written in the usual way. */
function hclEntries(text: string): Entry[] | undefined {
  const entries: Entry[] = [];
  const plain = text.replace(/("[^"\n]*")|(?:#|\/\/).*/g, '$1');
  for (const rest of plain.split('required_providers').slice(1)) {
    let end = /^\s*\{/.exec(rest)?.[0].length ?? 0;
    const entry = /\s*([\w-]+)\s*=\s*(?:"([^"\\$]*)"|\{([^{}]*)\})/y;
    entry.lastIndex = end;
    for (let found = entry.exec(rest); found; found = entry.exec(rest)) {
      const [, name = '', constraint, body = ''] = found;
      const fields: Record<string, string> = {};
      const field = /"?(source|version)"?\s*[=:]\s*"([^"\\$]*)"|configuration_aliases\s*=\s*\[[^\]]*\]/g;
      for (const [, key = '', value = ''] of body.matchAll(field)) fields[key] = value;
      if (/[^\s,]/.test(body.replace(field, ''))) return undefined;
      entries.push([fields.source ?? name, constraint ?? fields.version]);
      end = entry.lastIndex;
    }
    if (end === 0 || !/^\s*\}/.test(rest.slice(end))) return undefined;
  }
  return entries;
}
