// Copies instances from another version of a state into this one, byte for byte. Nothing else changes.
import { groupBy } from '../support/collections';
import { encodeJson } from './edits';
import { OPEN_ARRAY, type Span } from './json-scanner';
import type { Instance, Resource, State } from './model';
import { parseState } from './parse';
import { type Rewrite, rewriteState } from './rewrite';
import { instancesOf, objectName } from './selection';
import { applySplices, removals, type Splice } from './splice';

const bytesOf = (bytes: Buffer, { start, end }: Span): Buffer => bytes.subarray(start, end);

/** Each graft replaces the instance at its address, or is added. Its resource gets the graft's provider. */
export function graft(target: State, grafts: readonly Instance[], serial: bigint): Buffer {
  const byResource = groupBy(grafts, ({ resource }) => resource);
  const state = prepared(target, [...byResource.keys()]);
  const stored = new Map(instancesOf(state).map((instance) => [objectName(instance), instance]));
  const resources = new Map(state.resources.map((resource) => [resource.address, resource]));
  const splices: Splice[] = [];
  const newResources: Buffer[] = [];
  for (const [source, instances] of byResource) {
    const resource = resources.get(source.address);
    if (!resource) {
      newResources.push(resourceWithOnly(source, instances));
      continue;
    }
    const newInstances: Buffer[] = [];
    for (const instance of instances) {
      const [old, insert] = [stored.get(objectName(instance)), bytesOf(instance.bytes, instance)];
      if (old) splices.push({ start: old.start, end: old.end, insert });
      else newInstances.push(insert);
    }
    splices.push(appended(state.bytes, resource.instances.at(-1) as Span, newInstances));
  }
  const last = state.resources.at(-1);
  const list = state.spans.get('resources') as Span;
  const addition = appended(state.bytes, last ?? { start: list.start + 1, end: list.start + 1 }, newResources);
  // The first element of a list has no comma before it.
  splices.push(last ? addition : { ...addition, insert: addition.insert.subarray(1) });
  return rewriteState(state, [], serial, splices);
}

/** Readies the state for the grafts: adds a missing resource list, drops empty target resources and sets providers. */
function prepared(state: State, sources: readonly Resource[]): State {
  const byAddress = new Map(sources.map((source) => [source.address, source]));
  const rewrites = state.resources.flatMap((target): Rewrite[] => {
    const source = byAddress.get(target.address);
    if (source && target.instances.length === 0) return [{ target, edits: [{ op: 'drop' }] }];
    if (!source || source.providerText === target.providerText) return [];
    const path = ['provider'];
    const json = source.providerText && encodeJson(source.providerText);
    return [{ target, edits: [json ? { op: 'set', path, json } : { op: 'remove', path }] }];
  });
  const list = state.spans.get('resources');
  if (!list || state.bytes[list.start] !== OPEN_ARRAY) {
    rewrites.push({ target: state, edits: [{ op: 'set', path: ['resources'], json: '[]' }] });
  }
  return rewrites.length > 0 ? parseState(rewriteState(state, rewrites, state.serial), 'the result') : state;
}

function resourceWithOnly(resource: Resource, kept: readonly Instance[]): Buffer {
  const { bytes } = resource.json;
  const wanted = new Set(kept);
  const cuts = removals(bytes, resource.instances, (instance) => !wanted.has(instance));
  const shifted = cuts.map((cut) => ({ ...cut, start: cut.start - resource.start, end: cut.end - resource.start }));
  return applySplices(bytesOf(bytes, resource), shifted);
}

/** Puts the items after `last`, each with a comma and the same indentation. */
function appended(bytes: Buffer, last: Span, items: readonly Buffer[]): Splice {
  let indentStart = last.start;
  while ((bytes[indentStart - 1] as number) <= 0x20) indentStart--;
  const lead = Buffer.from(`,${bytes.toString('latin1', indentStart, last.start)}`);
  return { start: last.end, end: last.end, insert: Buffer.concat(items.flatMap((item) => [lead, item])) };
}
