import type { Json, Path } from '../support/json';

/**
 * One step of a patch. Paths start at the patched object: an instance (`['attributes', 'id']`), a resource, or the
 * whole file. Steps apply in order.
 */
export type Edit =
  /** `json` is the exact text of the new value. `harmless` lets a preview show it. */
  | { readonly op: 'set'; readonly path: Path; readonly json: string; readonly harmless?: boolean }
  /** `label` names what is removed, such as a node pool. Previews show it, so it must not be secret. */
  | { readonly op: 'remove'; readonly path: Path; readonly label?: string }
  /** Keeps the value's bytes. `to` may lie inside `path` or around it, which wraps or unwraps the value. */
  | { readonly op: 'move'; readonly path: Path; readonly to: Path }
  /** `start` and `end` index the decoded string. `harmless` lets a preview show the old and the new part. */
  | {
      readonly op: 'replace-text';
      readonly path: Path;
      readonly start: number;
      readonly end: number;
      readonly text: string;
      readonly harmless?: boolean;
    }
  /** Replaces the whole object with these bytes. Their sensitive paths must already be right. */
  | { readonly op: 'overwrite'; readonly bytes: Buffer }
  /** Takes the instance or resource out of the state. */
  | { readonly op: 'drop' }
  /** Writes the file as UTF-8 without a byte order mark. */
  | { readonly op: 'reencode' };

export type PathEdit = Extract<Edit, { path: Path }>;

/** JSON as Go writes it. */
export const encodeJson = (value: Json): string =>
  JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Sets a value that comes from the rule and not from the state, so that previews may show it. */
export const setConstant = (path: Path, value: Json): Edit => ({
  op: 'set',
  path,
  json: encodeJson(value),
  harmless: true,
});
