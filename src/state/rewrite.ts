// The one place where patches become bytes.
import { DoctorError } from '../support/errors';
import { type Json, listAt } from '../support/json';
import { editObject } from './edit-object';
import { type Edit, encodeJson } from './edits';
import type { Span } from './json-scanner';
import { Instance, Resource, type State } from './model';
import { followEdit } from './sensitive-paths';
import { applySplices, removals, type Splice } from './splice';

export interface Rewrite {
  readonly target: Instance | Resource | State;
  readonly edits: readonly Edit[];
}

const LAST_SERIAL = 2n ** 64n - 1n;

export function nextSerial(serial: bigint): bigint {
  if (serial < LAST_SERIAL) return serial + 1n;
  throw new DoctorError('the serial is at its maximum, so no later state can be written');
}

const drops = ({ edits }: Rewrite): boolean => edits.some(({ op }) => op === 'drop');

/** The target's own bytes after the edits. */
export function editedBytes(bytes: Buffer, { target, edits }: Rewrite): Buffer {
  const before = target instanceof Instance ? listAt(target.sensitiveSteps) : [];
  let sensitive: Json[] = before;
  let result = bytes.subarray(target.start, target.end);
  for (const edit of edits) {
    if (edit.op === 'overwrite') result = edit.bytes;
    if (!('path' in edit)) continue;
    result = editObject(result, edit);
    sensitive = followEdit(sensitive, edit);
  }
  if (sensitive === before || encodeJson(sensitive) === encodeJson(before)) return result;
  return editObject(result, { op: 'set', path: ['sensitive_attributes'], json: encodeJson(sensitive) });
}

/** Keeps one rewrite wherever targets overlap. The others must be worked out again on the result. */
export function withoutOverlaps<T extends Rewrite>(rewrites: readonly T[]): T[] {
  let reached = 0;
  return rewrites
    .toSorted((a, b) => a.target.start - b.target.start)
    .filter(({ target }) => {
      if (target.start < reached) return false;
      reached = target.end;
      return true;
    });
}

/** The file with the rewrites, the splices and `serial`. None of them may overlap. */
export function rewriteState(
  state: State,
  rewrites: readonly Rewrite[],
  serial: bigint,
  splices: readonly Splice[] = [],
): Buffer {
  const bytes = spliceState(state, rewrites, serial, splices);
  const mark = rewrites.some(({ edits }) => edits.some(({ op }) => op === 'reencode'))
    ? undefined
    : state.byteOrderMark;
  if (!mark) return bytes;
  if (mark === 'utf-8') return Buffer.concat([Buffer.from('\ufeff'), bytes]);
  const utf16 = Buffer.from(`\ufeff${bytes}`, 'utf16le');
  return mark === 'utf-16be' ? utf16.swap16() : utf16;
}

function spliceState(state: State, rewrites: readonly Rewrite[], serial: bigint, given: readonly Splice[]): Buffer {
  const splices = dropSplices(state, new Set(rewrites.filter(drops).map(({ target }) => target))).concat(given);
  for (const rewrite of rewrites) {
    const { start, end } = rewrite.target;
    if (!drops(rewrite)) splices.push({ start, end, insert: editedBytes(state.bytes, rewrite) });
  }
  const serialSpan = state.spans.get('serial');
  if (serialSpan && !rewrites.some(({ target }) => target === state)) {
    return applySplices(state.bytes, [...splices, { ...serialSpan, insert: Buffer.from(String(serial)) }]);
  }
  const bytes = applySplices(state.bytes, splices);
  const top = { start: state.start, end: state.end + bytes.length - state.bytes.length };
  const insert = editObject(bytes.subarray(top.start, top.end), { op: 'set', path: ['serial'], json: String(serial) });
  return applySplices(bytes, [{ ...top, insert }]);
}

function dropSplices(state: State, dropped: Set<Span>): Splice[] {
  if (dropped.size === 0) return [];
  const goes = (item: Span): boolean => dropped.has(item);
  // Remove a resource together with its last instance. An empty resource would still require its provider.
  for (const resource of state.resources) {
    if (resource.instances.length > 0 && resource.instances.every(goes)) dropped.add(resource);
  }
  return [
    ...removals(state.bytes, state.resources, goes),
    ...state.resources.flatMap((resource) => (goes(resource) ? [] : removals(state.bytes, resource.instances, goes))),
  ];
}

export const isStored = (subject: unknown): subject is Instance | Resource =>
  subject instanceof Instance || subject instanceof Resource;
