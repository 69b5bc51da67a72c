// Turns `--set` and `--unset` into edits of an instance. No error quotes a value.

import { editObject } from '../state/edit-object';
import { type Edit, encodeJson, type PathEdit } from '../state/edits';
import { spanAt } from '../state/json-spans';
import type { Instance } from '../state/model';
import type { Rewrite } from '../state/rewrite';
import { objectName } from '../state/selection';
import { followEdit, followValues } from '../state/sensitive-paths';
import { DoctorError } from '../support/errors';
import { formatPath, type Json, listAt, type Path, parseJson, valueAt } from '../support/json';
import { readText } from '../support/text';
import { parseTraversal } from '../terraform/traversal';

/** A path starts at the attributes, as in `ports[0]` or `tags["a.b"]`. */
export type ValueChange =
  /** `json` is stored as it is spelled, so a number keeps every digit. */
  | { readonly set: string; readonly json: string }
  /** Stores the file's text as a string. */
  | { readonly set: string; readonly file: string }
  | { readonly unset: string };

export function parseChange(change: ValueChange): PathEdit {
  if ('unset' in change) return { op: 'remove', path: parsePath(change.unset) };
  const path = parsePath(change.set);
  if ('file' in change) return { op: 'set', path, json: encodeJson(textIn(change.file)) };
  if (parseJson(change.json) !== undefined) return { op: 'set', path, json: change.json.trim() };
  throw new DoctorError(`the value for ${change.set} is not JSON. A string needs its quotes, as in 'NAME="TEXT"'.`);
}

function parsePath(text: string): Path {
  const steps = parseTraversal(text.trim());
  if (!steps) throw new DoctorError(`${text} is not the path of an attribute, such as size, ports[0] or tags["a.b"].`);
  return ['attributes', ...steps.map(({ name, key }) => (name ?? key) as string | number)];
}

function textIn(file: string): string {
  const text = readText(file);
  // Decoding puts this in place of bytes that are not text, and no preview would show that the secret had changed.
  if (text.includes('\uFFFD') || text.includes('\0')) {
    throw new DoctorError(`${file} is not text in UTF-8, or in UTF-16 with a byte order mark. Nothing was written.`);
  }
  // Drop the line end of a single line, such as a password. Keep it in a longer text, such as a certificate.
  return text.replaceAll('\r\n', '\n').replace(/^([^\n]*)\n$/, '$1');
}

/** The edits apply in order, to each instance. Sensitive paths follow the values that they mark. */
export function rewritesFor(instances: readonly Instance[], edits: readonly PathEdit[]): Rewrite[] {
  const unused = new Set(edits);
  const rewrites = instances.map((target): Rewrite => {
    if (!target.hasAttributes) {
      throw new DoctorError(
        `${objectName(target)} has no "attributes" object. Leave out --set and --unset to edit it by hand.`,
      );
    }
    let bytes = target.bytes.subarray(target.start, target.end);
    let marks = listAt(target.sensitiveSteps);
    for (const edit of edits) {
      if (edit.op === 'set' || spanAt(bytes, { start: 0, end: bytes.length }, edit.path)) unused.delete(edit);
      const edited = editIn(target, bytes, edit);
      const isMarked = marks.length > 0;
      marks =
        isMarked && edit.op === 'set'
          ? followValues(marks, attributesIn(bytes), attributesIn(edited))
          : followEdit(marks, edit);
      bytes = edited;
    }
    return { target, edits: [replacement(target, bytes, marks)] };
  });
  const [missed] = unused;
  if (missed) throw new DoctorError(`there is no ${formatPath(missed.path.slice(1))} to remove.`);
  return rewrites;
}

function editIn(target: Instance, bytes: Buffer, edit: PathEdit): Buffer {
  try {
    return editObject(bytes, edit);
  } catch (error) {
    throw error instanceof DoctorError ? new DoctorError(`${objectName(target)}: ${error.message}.`) : error;
  }
}

export const attributesIn = (instance: Buffer): Json => valueAt(JSON.parse(String(instance)), 'attributes') ?? null;

/** Puts `bytes` in the instance's place, with `marks` as its sensitive paths. */
export function replacement(target: Instance, bytes: Buffer, marks: Json[]): Edit {
  const json = encodeJson(marks);
  const isUnchanged = json === encodeJson(listAt(target.sensitiveSteps));
  return {
    op: 'overwrite',
    bytes: isUnchanged ? bytes : editObject(bytes, { op: 'set', path: ['sensitive_attributes'], json }),
  };
}
