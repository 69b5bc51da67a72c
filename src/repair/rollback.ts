// Finds, for instances that a newer provider stored, their newest earlier copies that the provider in use can read.
import type { Patch } from '../rules/rule';
import { type Edit, encodeJson } from '../state/edits';
import { type Instance, pathOfSteps, type State } from '../state/model';
import { parseState } from '../state/parse';
import { rewriteState } from '../state/rewrite';
import { instancesOf, objectName } from '../state/selection';
import { followValues } from '../state/sensitive-paths';
import { groupBy } from '../support/collections';
import { formatPath, listAt, valueAt } from '../support/json';
import { listOf, sentences } from '../support/words';
import { isSameProvider } from '../terraform/provider-address';
import { type Drift, driftBetween } from './drift';
import { type History, type LoadedVersion, loadVersions } from './history';

/** A patch, or a clause that says why there is none. */
export type Rollback = { readonly patch: Patch } | { readonly whyNot: string };

/** Returns the names of the objects in this state that the provider cannot read. */
export type Judge = (state: State) => Promise<ReadonlySet<string>>;

/** The fields that belong to the provider. Taint, dependencies and the rest are Terraform's, and stay as they are. */
const PROVIDERS_FIELDS = ['schema_version', 'attributes', 'private', 'identity_schema_version', 'identity'];

const RISK =
  'What the newer provider stored for this instance is forgotten. Plan with a refresh, and read the plan before you apply it.';

export async function findRollbacks(
  state: State,
  instances: readonly Instance[],
  history: History,
  judge: Judge,
): Promise<Map<Instance, Rollback>> {
  const found = new Map<Instance, Rollback>();
  const pending = new Set(instances);
  for await (const version of loadVersions(history, state.lineage)) {
    const copies = earlierCopies(version.state, [...pending]);
    if (copies.size === 0) continue;
    const rewrites = [...copies].map(([target, earlier]) => ({ target, edits: editsFor(target, earlier) }));
    const unreadable = await judge(parseState(rewriteState(state, rewrites, state.serial), version.name, state));
    for (const [instance, earlier] of copies) {
      if (unreadable.has(objectName(instance))) continue;
      found.set(instance, rollbackTo(earlier, instance, version));
      pending.delete(instance);
    }
    if (pending.size === 0) break;
  }
  const whyNot =
    history.problems.length > 0
      ? 'no earlier copy was found, and part of the history could not be listed'
      : 'no earlier copy with the same id was found that this provider reads';
  for (const instance of pending) found.set(instance, { whyNot });
  return found;
}

/** Each has the same type and id, and an older schema. One at another address counts only if nothing lasting differs. */
function earlierCopies(version: State, instances: readonly Instance[]): Map<Instance, Instance> {
  const types = new Set(instances.map(({ resource }) => resource.type));
  const keyOf = (instance: Instance): string => `${instance.resource.type} ${JSON.stringify(instance.attribute('id'))}`;
  const candidates = instancesOf(version).filter(
    ({ resource, hasAttributes }) => hasAttributes && resource.mode === 'managed' && types.has(resource.type),
  );
  const byId = groupBy(candidates, keyOf);
  const byName = new Map(candidates.map((candidate) => [`${keyOf(candidate)} ${objectName(candidate)}`, candidate]));
  const copies = new Map<Instance, Instance>();
  for (const instance of instances.filter(({ hasAttributes }) => hasAttributes)) {
    const isEarlierCopy = (earlier: Instance): boolean =>
      isOlder(earlier, instance) && hasSameProvider(earlier, instance);
    const inPlace = byName.get(`${keyOf(instance)} ${objectName(instance)}`);
    const [moved, another] = byId.get(keyOf(instance)) ?? [];
    const isOnlyMatch = moved && !another && instance.attribute('id') && !inPlace;
    const copy = isOnlyMatch && driftBetween(moved, instance).lasting.length === 0 ? moved : inPlace;
    if (copy && isEarlierCopy(copy)) copies.set(instance, copy);
  }
  return copies;
}

const hasSameProvider = (a: Instance, b: Instance): boolean =>
  a.provider !== undefined && b.provider !== undefined && isSameProvider(a.provider, b.provider);

function isOlder(earlier: Instance, current: Instance): boolean {
  const identityVersion = (instance: Instance): number =>
    instance.hasIdentity ? Number(instance.field('identity_schema_version') ?? 0) : -1;
  return earlier.schemaVersion < current.schemaVersion || identityVersion(earlier) < identityVersion(current);
}

function rollbackTo(earlier: Instance, current: Instance, { name, state }: LoadedVersion): Rollback {
  const drift = driftBetween(earlier, current);
  if (drift.lasting.length > 0) {
    const cause = 'which is sensitive or may not be corrected by a refresh';
    return { whyNot: `its earlier copy at serial ${state.serial} differs in ${namesOf(drift.lasting)}, ${cause}` };
  }
  const summary = `roll it back to its earlier copy at serial ${state.serial}, from ${name}`;
  return { patch: { safety: 'unsafe', summary, risk: riskOf(drift), edits: editsFor(current, earlier) } };
}

const namesOf = (names: readonly string[]): string => listOf(names.map((name) => formatPath([name])));

const riskOf = ({ refreshed, dropped }: Drift): string =>
  sentences(
    refreshed.length > 0 && `Until the next refresh, it has older values in ${namesOf(refreshed)}.`,
    dropped.length > 0 && `It loses ${namesOf(dropped)}.`,
    RISK,
  );

function editsFor(current: Instance, earlier: Instance): Edit[] {
  const edits = PROVIDERS_FIELDS.flatMap((name): Edit[] => {
    const [path, json] = [[name], earlier.rawJson([name])];
    if (json === current.rawJson(path)) return [];
    return [json === undefined ? { op: 'remove', path } : { op: 'set', path, json }];
  });
  // A value that either copy marks as sensitive stays marked, even if the newer schema has it in another place.
  const attributes = earlier.attributes();
  const followed = followValues(listAt(current.sensitiveSteps), current.attributes(), attributes);
  const marks = [...listAt(earlier.sensitiveSteps), ...followed].filter(
    (steps) => valueAt(attributes, ...pathOfSteps(steps)) !== undefined,
  );
  const json = encodeJson([...new Map(marks.map((steps) => [formatPath(pathOfSteps(steps)), steps])).values()]);
  const isUnchanged = json === encodeJson(listAt(current.sensitiveSteps));
  return isUnchanged ? edits : [...edits, { op: 'set', path: ['sensitive_attributes'], json }];
}
