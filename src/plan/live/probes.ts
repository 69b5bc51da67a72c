// Looks for the one edit of a stored object that gets a call past its crash. Such an edit names the attribute.

import { isValueObject, type Value, type ValueObject, valueFromJson } from '../../provider/values';
import { type CtyType, memberType, zeroValue } from '../../state/cty';
import { isEmpty, type Json, type Path } from '../../support/json';

const MOST_ELEMENTS = 8;

/** Without these the provider would read another object, or none, and that would look like a cure. */
const NAMES_THE_OBJECT = /(^|_)(id|name|arn|path|key|namespace|project|region|zone|location|backend|mount|link|url)$/;

export interface Culprit {
  readonly path: Path;
  /** A clause that describes the edit. It is printed after the word "once". */
  readonly words: string;
  /** What it puts at `path`. Undefined removes the element. */
  readonly value: Value | undefined;
  /** The edit holds no stored value, so it can be shown. */
  readonly isConstant: boolean;
}

/** `other` is an error, another crash, or a reply that the object is gone. */
export type Verdict = 'passes' | 'crashes' | 'other';
export type Probe = (edits: readonly Culprit[]) => Promise<Verdict>;

export function withEdits(value: Value, edits: readonly Culprit[]): Value {
  const put = (outer: Value, [step, ...rest]: Path, inner: Value | undefined): Value => {
    const member = rest.length > 0 ? put((outer as ValueObject)[step as string] as Value, rest, inner) : inner;
    if (!Array.isArray(outer)) return { ...(outer as ValueObject), [step as string]: member ?? null };
    return member === undefined ? outer.toSpliced(step as number, 1) : outer.with(step as number, member);
  };
  return edits.reduce((result, edit) => put(result, edit.path, edit.value), value);
}

/** Searches the object at `path`, and then the attribute that it finds. */
export async function findCulprit(
  probe: Probe,
  object: Value | undefined,
  type: CtyType | undefined,
  path: Path = [],
): Promise<Culprit | undefined> {
  // The keys of a map are the user's own text, so only objects are opened.
  if (!isValueObject(object) || typeof type !== 'object' || type[0] !== 'object') return undefined;
  for (const edit of [clearing, flipping, filling, growing]) {
    const candidates = Object.entries(type[1]).flatMap(([name, inner]) => {
      const isKept = inner === 'string' && NAMES_THE_OBJECT.test(name) && Boolean(object[name]);
      const found = isKept ? undefined : edit(object[name] ?? null, inner);
      return found ? { ...found, path: [...path, name] } : [];
    });
    const culprit = await bisect(probe, candidates);
    if (!culprit) continue;
    const name = culprit.path.at(-1) as string;
    return (edit === clearing && (await lookInside(probe, object[name], type[1][name], culprit.path))) || culprit;
  }
  return undefined;
}

/** An edit may cause a failure of its own, so only the very same crash rules a set of them out. */
async function bisect(probe: Probe, candidates: readonly Culprit[]): Promise<Culprit | undefined> {
  const verdict = candidates.length > 0 ? await probe(candidates) : 'crashes';
  if (verdict === 'crashes') return undefined;
  if (candidates.length === 1) return verdict === 'passes' ? candidates[0] : undefined;
  const half = candidates.length >> 1;
  return (await bisect(probe, candidates.slice(0, half))) ?? bisect(probe, candidates.slice(half));
}

async function lookInside(
  probe: Probe,
  value: Value | undefined,
  type: CtyType | undefined,
  path: Path,
): Promise<Culprit | undefined> {
  if (!Array.isArray(value)) return findCulprit(probe, value, type, path);
  const typeAt = (index: number) => (typeof type === 'object' ? memberType(type, index) : undefined);
  if (value.length === 1) return findCulprit(probe, value[0], typeAt(0), [...path, 0]);
  const passing = async (edits: Culprit[]): Promise<Culprit[]> => {
    const passed: Culprit[] = [];
    for (const edit of edits) if ((await probe([edit])) === 'passes') passed.push(edit);
    return passed;
  };
  const indices = [...value.keys()].slice(0, MOST_ELEMENTS);
  const removals = await passing(
    indices.map((index) => ({ path: [...path, index], words: 'it is removed', value: undefined, isConstant: true })),
  );
  if (removals.length < 2) return removals[0];
  // Any shorter list may pass. So an element is guilty only if replacing it with its neighbour passes too.
  const neighbourOf = ({ path }: Culprit): Value | undefined => value.at((path.at(-1) as number) - 1);
  const [guilty, ...others] = await passing(removals.map((edit) => ({ ...edit, value: neighbourOf(edit) })));
  return guilty && others.length === 0 ? { ...guilty, value: undefined } : undefined;
}

type Edit = (value: Value, type: CtyType) => Omit<Culprit, 'path'> | undefined;

const clearing: Edit = (value) => {
  if (!value || isEmpty(value as Json)) return undefined;
  return { words: 'it is cleared', value: Array.isArray(value) ? [] : null, isConstant: true };
};

const flipping: Edit = (value) =>
  value === false ? { words: 'it is true', value: true, isConstant: true } : undefined;

const filling: Edit = (value, type) => {
  const zero = value === null ? valueFromJson(zeroValue(type), type) : null;
  return zero === null ? undefined : { words: 'it is empty instead of null', value: zero, isConstant: true };
};

/** For a provider that expects as many stored elements as the API returns. */
const growing: Edit = (value, type) => {
  const last = Array.isArray(value) && type[0] !== 'tuple' ? value.findLast(isValueObject) : undefined;
  if (!isValueObject(last)) return undefined;
  // In a set, an exact copy would count as the same element.
  const copy = Object.entries(last).map(([name, inner]) => [
    name,
    typeof inner === 'string' && inner ? `${inner}2` : inner,
  ]);
  return {
    words: 'it has one more element',
    value: [...(value as Value[]), Object.fromEntries(copy)],
    isConstant: false,
  };
};
