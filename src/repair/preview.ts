// Describes a patch for people. A stored value is hidden, unless the rule declares it harmless.
import { differences, valueIn } from '../state/differences';
import type { Edit } from '../state/edits';
import { parseSpan, spanAt } from '../state/json-spans';
import { Instance, type State } from '../state/model';
import type { Rewrite } from '../state/rewrite';
import { capLines, nameOf, Redactor } from './redactor';

export function previewOf(state: State, { target, edits }: Rewrite): string[] {
  const redactor = new Redactor(target instanceof Instance ? [target] : []);
  const describe = (edit: Edit): string[] => {
    if (edit.op === 'drop') return ['- the whole entry'];
    if (edit.op === 'overwrite') return ['~ the whole entry'];
    if (edit.op === 'reencode') return [`~ encoding: ${state.byteOrderMark} with a byte order mark -> utf-8`];
    const { path } = edit;
    const span = spanAt(state.bytes, target, path);
    const before = span && valueIn(state.bytes, span);
    switch (edit.op) {
      case 'remove':
        return span ? [`- ${nameOf(path)}: ${edit.label ?? redactor.show(path, before)}`] : [];
      case 'move':
        return [`~ ${nameOf(path)} moves to ${nameOf(edit.to)}`];
      case 'replace-text': {
        const old = String(span && parseSpan(state.bytes, span)).slice(edit.start, edit.end) || '(nothing)';
        const change = edit.harmless ? `${old} -> ${edit.text.trim()}` : 'is replaced';
        return [`~ ${nameOf(path)}: the text at character ${edit.start} ${change}`];
      }
      case 'set':
        if (edit.harmless) return [`~ ${nameOf(path)}: ${redactor.show(path, before)} -> ${edit.json}`];
        return differences(before, valueIn(Buffer.from(edit.json)), redactor.opens, path).map(redactor.describe);
    }
  };
  return capLines(edits.flatMap(describe));
}
