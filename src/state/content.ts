// Digests of what a state says. `state pull` and `state push` encode it again, so its bytes cannot be compared.
import { sha256 } from '../support/hash';
import { isObject, type Json } from '../support/json';
import { parseSpan } from './json-spans';
import type { State } from './model';
import { instancesOf, objectName } from './selection';

const canonical = (value: Json | undefined): string =>
  JSON.stringify(value ?? null, (_, inner) =>
    isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );

/** Covers every object and output, but not taint. Version 0.1 put it into the names of backups, so it cannot change. */
export function valuesDigest(state: State): string {
  const digests = new Map<string, string>();
  for (const { instances, provider } of state.resources) {
    for (const instance of instances) {
      const { schemaVersion, extras } = instance;
      const attributes =
        extras?.flatAttributes && !instance.hasAttributes ? extras.flatAttributes : instance.attributes();
      const facts = [provider?.source ?? null, schemaVersion, attributes, instance.field('identity') ?? null];
      digests.set(objectName(instance), sha256(canonical(facts)));
    }
  }
  const span = state.spans.get('outputs');
  const outputs = span && parseSpan(state.bytes, span);
  for (const [name, output] of Object.entries(isObject(outputs) ? outputs : {})) {
    digests.set(`output.${name}`, sha256(canonical(isObject(output) ? output.value : null)));
  }
  return sha256([...digests].sort().join('\n'));
}

export function contentDigest(state: State): string {
  const tainted = instancesOf(state).filter((instance) => instance.field('status'));
  return sha256([valuesDigest(state), 'tainted:', ...tainted.map(objectName).sort()].join('\n'));
}
