import { type Edit, encodeJson, setConstant } from '../../state/edits';
import type { Instance } from '../../state/model';
import type { Json, Path } from '../../support/json';
import type { Patch } from '../rule';
import { compileConditions, compileTests } from './conditions';
import { type EditDocument, PATH_OPERATIONS, type PatchDocument } from './document';
import type { Pattern, PatternCompiler } from './patterns';
import { compileSelector, fillTemplate, plainPath } from './selectors';

/**
 * Marks an edit that cannot be made to this value. The whole patch is then dropped, because half a patch is worse than
 * none.
 */
const IMPOSSIBLE = 'impossible';

type Outcome = Edit | typeof IMPOSSIBLE | undefined;

export function compilePatch(
  patch: PatchDocument,
  patterns: PatternCompiler,
): (instance: Instance) => Patch | undefined {
  const { safety, summary, risk, timing } = patch;
  const applies = compileConditions(patch.when ?? [], patterns);
  const steps = patch.edits.map((edit) => compileEdit(edit, patterns));
  return (instance) => {
    if (!instance.hasAttributes || !applies(instance)) return undefined;
    const outcomes = steps.flatMap((step) => step(instance)).filter((outcome) => outcome !== undefined);
    if (outcomes.length === 0 || outcomes.includes(IMPOSSIBLE)) return undefined;
    return { safety, summary, risk, when: timing, edits: outcomes as Edit[] };
  };
}

function compileEdit(edit: EditDocument, patterns: PatternCompiler): (instance: Instance) => Outcome[] {
  const { setSchemaVersion } = edit;
  if (setSchemaVersion !== undefined) return () => [setConstant(['schema_version'], setSchemaVersion)];
  if (edit.dropInstance) return () => [{ op: 'drop' }];
  if (edit.removeIdentity)
    return () => ['identity', 'identity_schema_version'].map((name) => ({ op: 'remove', path: [name] }));

  const select = compileSelector(PATH_OPERATIONS.map((name) => edit[name]).find(Boolean) as string);
  const test = compileTests(edit.if ?? {}, patterns);
  const pattern = edit.pattern === undefined ? undefined : patterns(edit.pattern);
  return (instance) => {
    const selected = select(instance).filter(({ value }) => test(value, instance));
    // Remove from the end, so that the remaining indices stay valid.
    if (edit.remove) selected.reverse();
    return selected.map(({ path, value }) => editValue(edit, pattern, instance, ['attributes', ...path], value));
  };
}

function editValue(
  edit: EditDocument,
  pattern: Pattern | undefined,
  instance: Instance,
  path: Path,
  value: Json | undefined,
): Outcome {
  const setDerived = (derived: Json | undefined): Outcome =>
    derived === undefined ? IMPOSSIBLE : { op: 'set', path, json: encodeJson(derived) };
  if (edit.set) {
    return edit.template === undefined
      ? setConstant(path, edit.value ?? null)
      : setDerived(fillTemplate(edit.template, instance));
  }
  if (value === undefined) return undefined;
  if (edit.remove) return { op: 'remove', path };
  if (edit.move) return { op: 'move', path, to: [...path.slice(0, -1), ...plainPath(edit.to as string)] };
  if (value === null) return undefined;
  if (edit.wrap) return { op: 'move', path, to: [...path, edit.key ?? 0] };
  if (edit.unwrap) {
    if (!Array.isArray(value)) return undefined;
    if (value.length > 1) return IMPOSSIBLE;
    return value.length === 0 ? setConstant(path, null) : { op: 'move', path: [...path, 0], to: path };
  }
  if (edit.convert) {
    if (typeof value === edit.into) return undefined;
    if (edit.into === 'string') return setDerived(typeof value === 'object' ? undefined : instance.rawJson(path));
    return typeof value === 'string' && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(value)
      ? { op: 'set', path, json: value }
      : IMPOSSIBLE;
  }
  if (typeof value !== 'string') return undefined;
  if (edit.split) return setDerived(value === '' ? [] : value.split(edit.separator as string));
  const match = pattern?.(value);
  if (!match) return undefined;
  const text = fillTemplate(edit.with as string, instance, match.groups);
  return text === undefined ? IMPOSSIBLE : { op: 'replace-text', path, start: match.start, end: match.end, text };
}
