// Compares states by what they say. Pull and push re-encode, so bytes cannot be compared across them.
import { sha256 } from '../support/hash';
import { isObject, type Json } from '../support/json';
import { parseSpan } from './json-spans';
import type { State } from './model';

const canonical = (value: Json | undefined): string =>
  JSON.stringify(value ?? null, (_, inner) =>
    isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );

/** A digest for each object and output, by its address. */
function contentOf(state: State): Map<string, string> {
  const content = new Map<string, string>();
  for (const { instances, provider } of state.resources) {
    for (const instance of instances) {
      const { address, deposed, schemaVersion, extras } = instance;
      const attributes =
        extras?.flatAttributes && !instance.hasAttributes ? extras.flatAttributes : instance.attributes();
      const facts = [provider?.source ?? null, schemaVersion, attributes, instance.field('identity') ?? null];
      content.set(deposed ? `${address} (deposed ${deposed})` : address, sha256(canonical(facts)));
    }
  }
  const span = state.spans.get('outputs');
  const outputs = span && parseSpan(state.bytes, span);
  for (const [name, output] of Object.entries(isObject(outputs) ? outputs : {})) {
    content.set(`output.${name}`, sha256(canonical(isObject(output) ? output.value : null)));
  }
  return content;
}

export const contentDigest = (state: State): string => sha256([...contentOf(state)].sort().join('\n'));

export interface ContentChanges {
  readonly added: string[];
  readonly removed: string[];
  readonly changed: string[];
}

export function compareContent(from: State, to: State): ContentChanges {
  const [before, after] = [contentOf(from), contentOf(to)];
  return {
    added: [...after.keys()].filter((address) => !before.has(address)),
    removed: [...before.keys()].filter((address) => !after.has(address)),
    changed: [...after]
      .filter(([address, digest]) => (before.get(address) ?? digest) !== digest)
      .map(([address]) => address),
  };
}
