// Gives an instance to the user as text, and takes back only the values that they changed.
import { differences, membersOf, type Value, valueIn } from '../state/differences';
import { editObject } from '../state/edit-object';
import { JsonScanner, JsonSyntaxError, OPEN_ARRAY, OPEN_OBJECT } from '../state/json-scanner';
import { textOf } from '../state/json-spans';
import type { Instance } from '../state/model';
import { positionOf } from '../state/refusals';
import type { Rewrite } from '../state/rewrite';
import { followValues } from '../state/sensitive-paths';
import { DoctorError } from '../support/errors';
import { listAt } from '../support/json';
import { attributesIn, replacement } from './value-edits';

/** Indented, whatever the layout of the state. Numbers and strings keep their spelling. */
export const textFor = (instance: Instance): string => `${indented(valueIn(instance.bytes, instance), '')}\n`;

function indented(value: Value, indent: string): string {
  const members = [...membersOf(value)];
  if (members.length === 0) return textOf(value.bytes, value);
  const inner = `${indent}  `;
  const lines = members.map(
    ([step, member]) => inner + (typeof step === 'string' ? `${JSON.stringify(step)}: ` : '') + indented(member, inner),
  );
  const [open, close] = value.bytes[value.start] === OPEN_ARRAY ? '[]' : '{}';
  return `${open}\n${lines.join(',\n')}\n${indent}${close}`;
}

export function rewriteFromText(target: Instance, text: string): Rewrite {
  const original = target.bytes.subarray(target.start, target.end);
  const changed = differences(valueIn(original), parseEdited(text));
  // Elements leave a list from its end, so that the indices of the others still hold.
  const removed = changed.filter(({ after }) => !after).reverse();
  let bytes = original;
  for (const { path, after } of [...removed, ...changed.filter((difference) => difference.after)]) {
    bytes = editObject(bytes, after ? { op: 'set', path, json: textOf(after.bytes, after) } : { op: 'remove', path });
  }
  const stored = listAt(target.sensitiveSteps);
  const hasOwnMarks = changed.some(({ path }) => path[0] === 'sensitive_attributes');
  const marks = hasOwnMarks ? stored : followValues(stored, attributesIn(original), attributesIn(bytes));
  return { target, edits: [replacement(target, bytes, marks)] };
}

function parseEdited(text: string): Value {
  const bytes = Buffer.from(text.replaceAll('\r\n', '\n'));
  const json = new JsonScanner(bytes);
  if (json.next !== OPEN_OBJECT) throw new DoctorError('the edited text is not a JSON object.');
  try {
    const span = json.takeValue();
    json.expectEnd();
    return valueIn(bytes, span);
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    throw new DoctorError(`the edited text is not valid JSON at ${positionOf(bytes, error.offset)}.`);
  }
}
