// Before and after, for people. A stored value is shown only if it is null, empty or a boolean, or the rule vouches for it.
import type { IChange } from 'json-diff-ts';
import type { Edit } from '../state/edits';
import { parseSpan, spanAt } from '../state/json-spans';
import { Instance, type State } from '../state/model';
import type { Rewrite } from '../state/rewrite';
import { formatPath, isEmpty, isObject, type Json, type Path } from '../support/json';

const MOST_LINES = 20;

/** Fields of the format that say nothing about the infrastructure. */
const PLAIN_FIELDS = ['schema_version', 'identity_schema_version', 'provider'];

export function previewOf(state: State, { target, edits }: Rewrite): string[] {
  const isSensitive = (path: Path): boolean =>
    target instanceof Instance && path[0] === 'attributes' && target.isSensitive(path.slice(1));
  const show = (path: Path, value: Json | undefined): string => {
    if (value === undefined) return '(absent)';
    if (value === null || isEmpty(value) || PLAIN_FIELDS.includes(path[0] as string)) return JSON.stringify(value);
    if (isSensitive(path)) return '(sensitive)';
    return typeof value === 'boolean' ? String(value) : `(${Array.isArray(value) ? 'list' : typeof value})`;
  };

  const describe = (edit: Edit): string[] => {
    if (edit.op === 'drop') return ['- the whole entry'];
    if (edit.op === 'reencode') return [`~ encoding: ${state.byteOrderMark} with a byte order mark -> utf-8`];
    const { path } = edit;
    const span = spanAt(state.bytes, target, path);
    const before = span && parseSpan(state.bytes, span);
    switch (edit.op) {
      case 'remove':
        return span ? [`- ${nameOf(path)}: ${edit.label ?? show(path, before)}`] : [];
      case 'move':
        return [`~ ${nameOf(path)} moves to ${nameOf(edit.to)}`];
      case 'replace-text': {
        const old = String(before).slice(edit.start, edit.end) || '(nothing)';
        const change = edit.harmless ? `${old} -> ${edit.text.trim()}` : 'is replaced';
        return [`~ ${nameOf(path)}: the text at character ${edit.start} ${change}`];
      }
      case 'set': {
        if (edit.harmless) return [`~ ${nameOf(path)}: ${show(path, before)} -> ${edit.json}`];
        const changes = differences(before, JSON.parse(edit.json), path, isSensitive);
        return changes.map(
          (change) =>
            `~ ${nameOf(change.path)}: ${show(change.path, change.before)} -> ${show(change.path, change.after)}`,
        );
      }
    }
  };
  const lines = edits.flatMap(describe);
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), `and ${lines.length - MOST_LINES} more`] : lines;
}

const nameOf = (path: Path): string => formatPath(path[0] === 'attributes' && path.length > 1 ? path.slice(1) : path);

interface Difference {
  readonly path: Path;
  readonly before: Json | undefined;
  readonly after: Json | undefined;
}

function differences(
  before: Json | undefined,
  after: Json,
  root: Path,
  isSensitive: (path: Path) => boolean,
): Difference[] {
  const { diff } = require('json-diff-ts') as typeof import('json-diff-ts');
  const walk = (changes: IChange[], parent: Path, old: Json | undefined, now: Json | undefined): Difference[] => {
    // A change of type comes as a removal and an addition under one key.
    const byKey = new Map(changes.map((change) => [change.key, change]));
    return [...byKey].flatMap(([key, change]) => {
      const path = [...parent, Array.isArray(now) ? Number(key) : key];
      const [was, is] = [old, now].map((value) => (value as Record<string, Json>)[key]);
      // The keys of a map are the user's own text, so only lists, blocks and the attributes themselves are opened.
      const opens =
        Array.isArray(is) || (isObject(is) && (typeof path.at(-1) === 'number' || path.join() === 'attributes'));
      return change.changes && opens && !isSensitive(path)
        ? walk(change.changes, path, was, is)
        : { path, before: was, after: is };
    });
  };
  const name = String(root.at(-1));
  const [old, now] = [before === undefined ? {} : { [name]: before }, { [name]: after }];
  return walk(diff(old, now), root.slice(0, -1), old, now).map((found) => ({
    ...found,
    path: [...root, ...found.path.slice(root.length)],
  }));
}
