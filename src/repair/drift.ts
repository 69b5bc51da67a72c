// Decides whether an earlier copy of an instance may stand in for the current one. Any difference forbids it, unless it
// is only one of schema, or is in an attribute that a refresh usually reads from the cloud again.
import { differences, membersOf, type Value, valueIn } from '../state/differences';
import { OPEN_ARRAY, OPEN_OBJECT } from '../state/json-scanner';
import { parseSpan, textOf } from '../state/json-spans';
import { type Instance, pathOfSteps } from '../state/model';
import { unique } from '../support/collections';
import { isEmpty, type Json, listAt, type Path, startsWith } from '../support/json';

/** Attributes that providers take from the cloud's answer. A schema does not say which those are. */
const REFRESHED = new Set([
  ...['tags', 'tags_all', 'labels', 'effective_labels', 'terraform_labels', 'label_fingerprint', 'annotations'],
  ...['description', 'display_name', 'instance_type', 'instance_class', 'machine_type'],
  ...['min_size', 'max_size', 'desired_capacity', 'desired_count', 'node_count', 'replicas'],
  ...['status', 'state', 'instance_state', 'public_ip', 'public_dns'],
  ...['updated_at', 'update_time', 'last_updated_date', 'resource_version', 'generation'],
]);

/** These have no cloud to ask, so a refresh corrects nothing. */
const LOCAL_TYPES = /^(random|tls|time|null|local|archive|terraform)_/;

/** Terraform has not always stored the marks of a provider's own sensitive attributes. */
const SECRET_NAME = /password|passphrase|secret|token|credential|private_key|access_key|connection_string/;

export interface Drift {
  /** Top-level attributes that differ and forbid the rollback. */
  readonly lasting: readonly string[];
  /** Those that the next refresh corrects. */
  readonly refreshed: readonly string[];
  /** Those that only the newer schema has. */
  readonly dropped: readonly string[];
}

export function driftBetween(earlier: Instance, current: Instance): Drift {
  const [was, is] = [earlier, current].map(({ bytes, attributesSpan }) => valueIn(bytes, attributesSpan)) as [
    Value,
    Value,
  ];
  const marks = [earlier, current].flatMap(({ sensitiveSteps }) => listAt(sensitiveSteps).map(pathOfSteps));
  const isSensitive = (path: Path): boolean =>
    SECRET_NAME.test(path.join()) || marks.some((mark) => startsWith(path, mark) || startsWith(mark, path));
  const found = compare(was, is, []);
  const paths = (kind: Mismatch['kind']): Path[] => found.filter((one) => one.kind === kind).map(({ path }) => path);

  // An upgrader may have renamed a secret. Then its value must still be there, under the new name.
  const vanished = (kind: Mismatch['kind'], others: Set<string>): Path[] =>
    found
      .flatMap((one) => (one.kind === kind ? leavesOf(one.value, one.path) : []))
      .filter(({ text }) => !others.has(text))
      .map(({ path }) => path);
  const hasNewSecret = vanished('only current', textsIn(was)).some(isSensitive);
  const lostSecrets = vanished('only earlier', textsIn(is)).filter((path) => hasNewSecret || isSensitive(path));

  const isRefreshed = (path: Path): boolean =>
    !LOCAL_TYPES.test(current.resource.type) && REFRESHED.has(path[0] as string) && !isSensitive(path);
  const names = (list: Path[]): string[] => unique(list.map(([name]) => String(name)));
  return {
    lasting: names([...paths('differs').filter((path) => !isRefreshed(path)), ...lostSecrets]),
    refreshed: names(paths('differs').filter(isRefreshed)),
    dropped: names(paths('only current').filter((path) => path.length === 1)),
  };
}

interface Mismatch {
  readonly kind: 'differs' | 'only earlier' | 'only current';
  readonly path: Path;
  /** Of the side that has it, if only one does. */
  readonly value?: Json;
}

function compare(was: Value | undefined, is: Value | undefined, path: Path, inBlock = false): Mismatch[] {
  if (differences(was, is).length === 0 || (isBlank(was) && isBlank(is))) return [];
  if (!was || !is) {
    const only = (was ?? is) as Value;
    // A block's names come from the schema, while a map's keys and a list's length are values.
    return [
      { kind: inBlock ? (was ? 'only earlier' : 'only current') : 'differs', path, value: parseSpan(only.bytes, only) },
    ];
  }
  const [before, after] = [was.bytes[was.start], is.bytes[is.start]];
  // Upgraders turn a list of one block into an object, and back.
  const [oldBlock, newBlock] = [
    before === OPEN_ARRAY ? soleElement(was) : was,
    after === OPEN_ARRAY ? soleElement(is) : is,
  ];
  if (before !== after && isObjectValue(oldBlock) && isObjectValue(newBlock))
    return compareMembers(oldBlock, newBlock, path, true);
  if (before === after && (before === OPEN_ARRAY || before === OPEN_OBJECT)) {
    return compareMembers(was, is, path, before === OPEN_OBJECT && typeof path.at(-1) !== 'string');
  }
  return scalarText(was) === scalarText(is) ? [] : [{ kind: 'differs', path }];
}

function compareMembers(was: Value, is: Value, path: Path, isBlock: boolean): Mismatch[] {
  const [before, after] = [membersOf(was), membersOf(is)];
  return unique([...before.keys(), ...after.keys()]).flatMap((step) =>
    compare(before.get(step), after.get(step), [...path, step], isBlock),
  );
}

const isObjectValue = (value: Value | undefined): value is Value => value?.bytes[value.start] === OPEN_OBJECT;

function soleElement(list: Value): Value | undefined {
  const elements = membersOf(list);
  return elements.size === 1 ? elements.get(0) : undefined;
}

/** Releases of a provider differ in how they store "not set". */
function isBlank(stored: Value | undefined): boolean {
  const value = stored && parseSpan(stored.bytes, stored);
  return !value || isEmpty(value);
}

/** Upgraders turn `"5"` into `5` and `"true"` into `true`. */
const scalarText = (value: Value): string => textOf(value.bytes, value).replace(/^"(.*)"$/s, '$1');

/** The strings and numbers that are not blank. */
function leavesOf(value: Json | undefined, path: Path): { path: Path; text: string }[] {
  if (typeof value !== 'object' || value === null)
    return value && value !== true ? [{ path, text: String(value) }] : [];
  const members = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return members.flatMap(([step, inner]) => leavesOf(inner, [...path, step]));
}

const textsIn = (value: Value): Set<string> =>
  new Set(leavesOf(parseSpan(value.bytes, value), []).map(({ text }) => text));
