// Compares two states by address and attribute. The result holds no stored value.
import {
  type Difference,
  differences,
  hasSameBytes,
  isSpelledAlike,
  membersOf,
  type Value,
  valueIn,
} from '../state/differences';
import { encodeJson } from '../state/edits';
import { foldKey } from '../state/fields';
import { parseSpan } from '../state/json-spans';
import { type Instance, pathOfSteps, type State } from '../state/model';
import { instancesOf, objectName } from '../state/selection';
import { groupBy, unique } from '../support/collections';
import { isEmpty, type Json, type Path } from '../support/json';
import { capLines, Redactor } from './redactor';

export interface StateChange {
  /** An instance, or `output.NAME`. */
  readonly address: string;
  readonly deposed?: string;
  readonly change: 'added' | 'removed' | 'changed';
  /** The attributes that differ. A path ends at a map or a sensitive value, whose keys may be secret. */
  readonly paths: readonly Path[];
  /** What differs beside the attributes, such as `status` or `schema_version`. */
  readonly fields: readonly string[];
  /** Before and after, with stored values hidden. */
  readonly preview: readonly string[];
}

const NO_DETAIL = { paths: [], fields: [], preview: [] };

/** These are part of the address, or are compared by themselves. */
const OTHER_FIELDS = ['index_key', 'deposed', 'attributes', 'provider'];

/** In order of address. */
export function compareStates(from: State, to: State): StateChange[] {
  const [older, newer] = withoutCommonEnds(from, to);
  const unmatched = groupBy(instancesOf(older), objectName);
  const changes = compareOutputs(from, to);
  for (const instance of instancesOf(newer)) {
    const change = compareInstances(unmatched.get(objectName(instance))?.shift(), instance);
    if (change) changes.push(change);
  }
  for (const instances of unmatched.values()) {
    for (const { address, deposed } of instances) changes.push({ address, deposed, change: 'removed', ...NO_DETAIL });
  }
  return changes.sort((a, b) => Number(a.address > b.address) - Number(a.address < b.address));
}

type Resources = Pick<State, 'resources'>;

/** Leaves out the resources at the start and at the end whose bytes are the same. After an edit, that is all but one. */
function withoutCommonEnds(from: State, to: State): [Resources, Resources] {
  const isSameAt = (index: number): boolean =>
    hasSameBytes(valueIn(from.bytes, from.resources.at(index)), valueIn(to.bytes, to.resources.at(index)));
  const most = Math.min(from.resources.length, to.resources.length);
  let [head, tail] = [0, 0];
  while (head < most && isSameAt(head)) head++;
  while (head + tail < most && isSameAt(-tail - 1)) tail++;
  const middleOf = ({ resources }: State): Resources => ({ resources: resources.slice(head, resources.length - tail) });
  return [middleOf(from), middleOf(to)];
}

export function compareInstances(before: Instance | undefined, after: Instance): StateChange | undefined {
  const { address, deposed } = after;
  if (!before) return { address, deposed, change: 'added', ...NO_DETAIL };
  const [was, is] = [valueIn(before.bytes, before), valueIn(after.bytes, after)];
  const isSameProvider = providerOf(before) === providerOf(after);
  if (isSameProvider && isSpelledAlike(was, is)) return undefined;

  const redactor = new Redactor([before, after]);
  const attributes = differences(attributesOf(before), attributesOf(after), redactor.opens, ['attributes']);
  const fields = hasSameFrame(before, after) ? [] : differentFields(was, is);
  if (!isSameProvider) fields.push({ path: ['provider'], before: providerValue(before), after: providerValue(after) });
  if (attributes.length + fields.length === 0) return undefined;
  return {
    address,
    deposed,
    change: 'changed',
    paths: attributes.map(({ path }) => path.slice(1)),
    fields: fields.map(({ path }) => String(path[0])),
    preview: capLines([...attributes, ...fields].map(redactor.describe)),
  };
}

const attributesOf = ({ bytes, attributesSpan }: Instance): Value | undefined =>
  attributesSpan && valueIn(bytes, attributesSpan);

/** Whether the bytes before and after the attributes are the same. */
function hasSameFrame(a: Instance, b: Instance): boolean {
  const head = ({ bytes, start, attributesStart }: Instance): Value => ({ bytes, start, end: attributesStart });
  const tail = ({ bytes, attributesEnd, end }: Instance): Value => ({ bytes, start: attributesEnd, end });
  return a.hasAttributes && b.hasAttributes && hasSameBytes(head(a), head(b)) && hasSameBytes(tail(a), tail(b));
}

const providerOf = ({ extras, resource }: Instance): string | undefined =>
  extras?.providerText ?? resource.providerText;

const providerValue = (instance: Instance): Value => valueIn(Buffer.from(encodeJson(providerOf(instance) ?? null)));

function differentFields(before: Value, after: Value): Difference[] {
  const [was, is] = [fieldsOf(before), fieldsOf(after)];
  return unique([...was.keys(), ...is.keys()])
    .filter((name) => !OTHER_FIELDS.includes(name) && !isSameField(name, was.get(name), is.get(name)))
    .map((name) => ({ path: [name], before: was.get(name), after: is.get(name) }));
}

const fieldsOf = (object: Value): Map<string, Value> =>
  new Map([...membersOf(object)].map(([name, value]) => [foldKey(String(name)), value]));

/** Releases of Terraform differ in whether they write a field's default, and in how they order these two lists. */
function isSameField(name: string, before: Value | undefined, after: Value | undefined): boolean {
  if (differences(before, after).length === 0) return true;
  const values = [before, after].map((value) => value && parseSpan(value.bytes, value));
  if (values.every((value) => !value || isEmpty(value))) return true;
  if ((name !== 'dependencies' && name !== 'sensitive_attributes') || !values.every(Array.isArray)) return false;
  const textOf = (item: Json): string => JSON.stringify(Array.isArray(item) ? pathOfSteps(item) : item);
  const [was, is] = (values as Json[][]).map((list) => unique(list.map(textOf)).sort().join());
  return was === is;
}

function compareOutputs(from: State, to: State): StateChange[] {
  const outputsOf = ({ bytes, spans }: State) =>
    membersOf(spans.has('outputs') ? valueIn(bytes, spans.get('outputs')) : undefined);
  const [was, is] = [outputsOf(from), outputsOf(to)];
  return unique([...was.keys(), ...is.keys()]).flatMap((name): StateChange[] => {
    const [address, before, after] = [`output.${name}`, was.get(name), is.get(name)];
    if (!before || !after) return [{ address, change: before ? 'removed' : 'added', ...NO_DETAIL }];
    const [old, now] = [fieldsOf(before), fieldsOf(after)];
    const isSensitive = (fields: Map<string, Value>): boolean => {
      const mark = fields.get('sensitive');
      return mark !== undefined && parseSpan(mark.bytes, mark) === true;
    };
    const fields = ['value', 'type'].filter((field) => differences(old.get(field), now.get(field)).length > 0);
    if (isSensitive(old) !== isSensitive(now)) fields.push('sensitive');
    return fields.length > 0 ? [{ address, change: 'changed', ...NO_DETAIL, fields }] : [];
  });
}
