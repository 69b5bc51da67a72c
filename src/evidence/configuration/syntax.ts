// The types that the native syntax and the JSON syntax are both parsed into.
import type { Location } from '../location';
import type { ConfigValue } from './model';

export type Expression =
  | { readonly kind: 'value'; readonly value: ConfigValue }
  | { readonly kind: 'tuple' | 'template'; readonly items: readonly Expression[] }
  | { readonly kind: 'object'; readonly entries: readonly (readonly [Expression, Expression])[] }
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'index'; readonly of: Expression; readonly key: Expression }
  | { readonly kind: 'call'; readonly name: string; readonly parameters: readonly Expression[] };

export const constant = (value: ConfigValue): Expression => ({ kind: 'value', value });

export interface Attribute {
  readonly name: string;
  readonly location: Location;
  /** The value as it is written. */
  readonly text: string;
  expression(): Expression;
}

export interface Block extends Body {
  readonly type: string;
  readonly labels: readonly string[];
  readonly location: Location;
  /** The body as it is written, with its braces. */
  readonly text: string;
}

export interface Body {
  /** In the JSON syntax a nested block looks like an attribute, so it is listed as both. */
  readonly attributes: readonly Attribute[];
  blocks(type: string, labelCount: number): Block[];
}

export interface ParsedFile {
  /** The blocks that have no syntax error. */
  readonly body: Body;
  readonly faultyLine?: number;
}

export const EMPTY_BODY: Body = { attributes: [], blocks: () => [] };

/** A reference or keyword such as `aws.east`, which the JSON syntax and old configurations put in quotes. */
export const bareText = (attribute: Attribute | undefined): string | undefined =>
  attribute?.text.replace(/^"(.*)"$/s, '$1');
