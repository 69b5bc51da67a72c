// Finds the attribute behind a failure, by looking for one edit that avoids the failure. That edit is not a cure.

import type { RunningProvider, Upgrade } from '../provider/provider';
import { type CtyType, memberType, zeroValue } from '../state/cty';
import { editObject } from '../state/edit-object';
import type { PathEdit } from '../state/edits';
import { isEmpty, isObject, type Json, type JsonObject, type Path, valueAt } from '../support/json';
import { attemptUpgrade } from './attempt';
import { causeKey, type Outcome } from './outcome';

const MOST_CALLS = 80;
const MOST_RESTARTS = 14;
const MOST_ELEMENTS = 20;

export interface Culprit {
  readonly edit: PathEdit;
  readonly hint?: string;
}

export function withEdits(request: Upgrade, culprits: readonly Culprit[]): Upgrade {
  const json = culprits.reduce((bytes, { edit }) => editObject(bytes, edit), request.stored.json as Buffer);
  return { ...request, stored: { json } };
}

/**
 * Whether the edit touched the guilty value. It did if the upgrade now passes, or fails differently on the same line.
 */
export function implicates(after: Outcome, before: Outcome): boolean {
  const [line, sameLine] = [after, before].map((outcome) => outcome.status === 'failed' && outcome.failure.frames?.[0]);
  return after.status === 'passed' || (Boolean(line) && line === sameLine && causeKey(after) !== causeKey(before));
}

export async function shrink(
  provider: RunningProvider,
  request: Upgrade,
  outcome: Outcome,
): Promise<Culprit | undefined> {
  const schema = provider.schemaOf(request.type);
  if (!request.stored.json || request.isIdentity || !schema) return undefined;
  const stored: Json = JSON.parse(request.stored.json.toString());
  const lastStart = provider.starts + MOST_RESTARTS;
  let calls = 0;

  // An edit may cause a failure of its own, so a set of edits is ruled out only if the original failure stays.
  async function bisect(candidates: Culprit[]): Promise<Culprit | undefined> {
    if (candidates.length === 0 || ++calls > MOST_CALLS || provider.starts > lastStart) return undefined;
    const { outcome: result } = await attemptUpgrade(provider, withEdits(request, candidates));
    if (causeKey(result) === causeKey(outcome)) return undefined;
    if (candidates.length === 1) return implicates(result, outcome) ? candidates[0] : undefined;
    const half = candidates.length >> 1;
    return (await bisect(candidates.slice(0, half))) ?? bisect(candidates.slice(half));
  }

  async function search(path: Path, type: CtyType | undefined): Promise<Culprit | undefined> {
    const value = valueAt(stored, ...path);
    const inner = (step: string | number): CtyType | undefined =>
      Array.isArray(type) ? memberType(type as never, step) : undefined;
    if (Array.isArray(value)) {
      for (const index of value.slice(0, MOST_ELEMENTS).keys()) {
        const found = await search([...path, index], inner(index));
        if (found) return found;
      }
    }
    // The keys of a map are the user's own text, so only blocks are opened.
    const isBlock = type ? type[0] === 'object' : typeof path.at(-1) === 'number';
    if (!isObject(value) || !isBlock) return undefined;
    const [fills, clears] = candidatesIn(value, path, type);
    const wantsValue = outcome.status === 'failed' && /\bnil\b/.test(outcome.failure.title);
    const found = wantsValue
      ? ((await bisect(fills)) ?? (await bisect(clears)))
      : ((await bisect(clears)) ?? (await bisect(fills)));
    return found && ((await search(found.edit.path, inner(found.edit.path.at(-1) as string))) ?? found);
  }

  return search([], schema.type);
}

function candidatesIn(block: JsonObject, path: Path, type: CtyType | undefined): [fills: Culprit[], clears: Culprit[]] {
  const types: Readonly<Record<string, CtyType>> = type?.[0] === 'object' ? (type[1] as never) : {};
  const set = (name: string, json: string, hint?: string): Culprit => ({
    edit: { op: 'set', path: [...path, name], json },
    hint,
  });
  const names = Object.keys({ ...block, ...types });
  return [
    names.flatMap((name) => {
      const zero = zeroValue(types[name] ?? 'string');
      if (zero === null || (block[name] ?? null) !== null) return [];
      return set(name, JSON.stringify(zero), name in block ? 'it is null' : 'it is absent');
    }),
    Object.entries(block).flatMap(([name, value]) => {
      if (
        value === null ||
        (isEmpty(value) && value !== '' && types[name]?.[0] === (Array.isArray(value) ? 'list' : 'map'))
      )
        return [];
      return set(name, Array.isArray(value) && value.length > 0 && isObject(value[0]) ? '[]' : 'null');
    }),
  ];
}
