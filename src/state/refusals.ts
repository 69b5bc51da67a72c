// Messages that say why a file cannot be examined, and what to do next. Each is printed after the file's name, and none
// quotes its content.
import { toUtf8 } from '../support/text';
import type { TopFields } from './fields';
import { JsonScanner, type JsonSyntaxError, MAX_DEPTH } from './json-scanner';

/** Replaces a state's first byte during a write, so that nothing can load a half-written file. */
export const WRITE_MARKER = 0x21;

const GO_BACK =
  "Put back the last good copy. `tfdoctor restore` looks for it among the .backup files and the backend's versions.";

/** Whether bytes that do not load are a damaged version 4 state, as opposed to an encrypted state or another format. */
export function isDamaged(bytes: Buffer): boolean {
  const head = bytes.toString('latin1', 0, 1000).replace(/^\xef\xbb\xbf/, '');
  if (isEncrypted(bytes) || /^\s*\{\s*"version":\s*(?!4\b)\d/.test(head)) return false;
  // A crash leaves an empty file or NUL bytes. Other damage keeps the start of the state, or a conflict marker.
  if (!/^[\s\0]*$|^\0{16}|^\s*([{!]|<{7})/.test(head)) return false;
  try {
    const json = new JsonScanner(toUtf8(bytes, ''));
    json.skipValue();
    json.expectEnd();
    return false;
  } catch {
    return true;
  }
}

/** OpenTofu's encrypted states start with these fields, so one that is cut short is recognised too. */
export const isEncrypted = (bytes: Buffer): boolean =>
  /^\s*\{[^{]*"(meta|encrypted_data)":/.test(bytes.toString('latin1', 0, 1000));

export function whyNotJson(bytes: Buffer, { offset, tooDeep }: JsonSyntaxError): string {
  if (bytes[0] === WRITE_MARKER) {
    return 'was left half written by an interrupted repair. Run `tfdoctor restore` on it to get the backup back.';
  }
  if (bytes.length === 0) {
    return `is empty (0 bytes). Terraform takes that for "no state" and would create everything again. ${GO_BACK} If nothing was ever applied, delete it.`;
  }
  if (bytes.toString('latin1', 0, 2) === 'PK') {
    return 'is a zip file, probably a saved plan. Pass the output of `terraform show -json PLAN` with --plan instead.';
  }
  const where = `at ${positionOf(bytes, offset)}`;
  const ahead = bytes.toString('latin1', offset, offset + 7);
  if (tooDeep) return `is nested deeper than the limit of ${MAX_DEPTH} levels ${where}. No provider writes that.`;
  if (/^(<{7}|={7}|>{7})/.test(ahead)) {
    return `has a merge conflict ${where}. Do not merge states by hand: keep the whole of the side with the higher serial.`;
  }
  if (ahead[0] === '\0') return `has NUL bytes ${where}, as a crash or a full disk leaves them. ${GO_BACK}`;
  if (offset >= bytes.length && bytes.every((byte) => byte <= 0x20)) return `holds only white space. ${GO_BACK}`;
  if (offset >= bytes.length || (offset + ahead.length === bytes.length && /^[tfn][a-z]*$/.test(ahead))) {
    return `is truncated: the JSON stops unfinished ${where}. ${GO_BACK}`;
  }
  return `is not valid JSON ${where}: ${syntaxCause(ahead)}. Correct it there if you can. If not: ${GO_BACK}`;
}

function syntaxCause(ahead: string): string {
  if (/^(\/[/*]|#)/.test(ahead)) return 'JSON has no comments';
  if (/^[}\]]/.test(ahead)) return 'a comma too many, or a bracket that does not match';
  if (/^[\n\r\t]/.test(ahead)) return 'a line break or tab inside a string';
  return 'unexpected text';
}

export function positionOf(bytes: Buffer, offset: number): string {
  let line = 1;
  let lineStart = 0;
  for (let at = bytes.indexOf(0x0a); at >= 0 && at < offset; at = bytes.indexOf(0x0a, at + 1)) {
    line++;
    lineStart = at + 1;
  }
  return `line ${line}, column ${offset - lineStart + 1} (byte ${offset})`;
}

/** `version` is the raw JSON text of the field. */
export function whyNotVersion4(
  version: string | undefined,
  { backend, encrypted_data, format_version, planned_values }: TopFields,
): string {
  if (encrypted_data.value) {
    return 'is encrypted by OpenTofu. Name its root directory instead, or run `tofu state pull | tfdoctor check -`.';
  }
  if (planned_values.value) return 'is a plan from `show -json`, not a state. Pass it with --plan, beside the state.';
  if (format_version.value) return 'is the output of `show -json`, not a state. Use the output of `state pull`.';
  if (backend.value)
    return "holds backend settings, not resources. Name the root module's directory to read its state.";
  if (version === undefined || version === 'null') return 'has no "version" field, so it is not a Terraform state.';
  if (/^[123]$/.test(version)) {
    return `is a version ${version} state, from Terraform 0.11 or older. Apply once with Terraform 0.12 to upgrade it.`;
  }
  if (/^\d{1,9}$/.test(version))
    return `has format version ${version}. Only version 4 exists today. \`tfdoctor restore --list\` shows its earlier versions.`;
  return 'has a "version" that is not a plain whole number, so Terraform refuses it. It must be exactly 4.';
}
