// Describes a change of a stored value. The value is shown only if it is null, empty, or a boolean that is not
// sensitive.
import type { Difference, Opens, Value } from '../state/differences';
import { parseSpan } from '../state/json-spans';
import type { Instance } from '../state/model';
import { formatPath, isEmpty, type Path } from '../support/json';

const MOST_LINES = 20;

/** Fields of the format that say nothing about the infrastructure. */
const PLAIN_FIELDS = ['schema_version', 'identity_schema_version', 'provider', 'status'];

/** Paths start at the instance, as in `['attributes', 'id']`. */
export class Redactor {
  /** A value is sensitive if any of these versions of the instance marks it. */
  constructor(private readonly versions: readonly Instance[]) {}

  /** The keys of a map are the user's own text, so only lists, blocks and the attributes themselves are opened. */
  readonly opens: Opens = (path, isList) =>
    path[0] === 'attributes' &&
    (path.length === 1 || ((isList || typeof path.at(-1) === 'number') && !this.isSensitive(path)));

  readonly describe = ({ path, before, after }: Difference): string =>
    `~ ${nameOf(path)}: ${this.show(path, before)} -> ${this.show(path, after)}`;

  show(path: Path, stored: Value | undefined): string {
    if (!stored) return '(absent)';
    const value = parseSpan(stored.bytes, stored);
    if (value === null || isEmpty(value) || PLAIN_FIELDS.includes(path[0] as string)) return JSON.stringify(value);
    if (this.isSensitive(path)) return '(sensitive)';
    return typeof value === 'boolean' ? String(value) : `(${Array.isArray(value) ? 'list' : typeof value})`;
  }

  private isSensitive(path: Path): boolean {
    return path[0] === 'attributes' && this.versions.some((instance) => instance.isSensitive(path.slice(1)));
  }
}

export const nameOf = (path: Path): string =>
  formatPath(path[0] === 'attributes' && path.length > 1 ? path.slice(1) : path);

export const capLines = (lines: string[]): string[] =>
  lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), `and ${lines.length - MOST_LINES} more`] : lines;
