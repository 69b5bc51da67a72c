// A YAML rule as schemas/rule.schema.json describes it.
import type { Json } from '../../support/json';
import type { VersionRange } from '../ranges';
import type { Basis, Certainty, RuleInfo, Safety, Timing } from '../rule';

export type Kind =
  'absent' | 'null' | null | 'string' | 'number' | 'boolean' | 'list' | 'object' | 'empty' | 'all-null';

export interface ValueTests {
  is?: Kind | Kind[];
  isNot?: Kind | Kind[];
  equals?: Json;
  matches?: string;
  notMatches?: string;
  longerThan?: number;
  differsFrom?: string;
}

export interface Condition extends ValueTests {
  all?: Condition[];
  any?: Condition[];
  not?: Condition;
  schemaVersion?: number | { below?: number; above?: number };
  attribute?: string;
  field?: string;
}

export interface EditDocument {
  set?: string;
  value?: Json;
  template?: string;
  remove?: string;
  replace?: string;
  pattern?: string;
  with?: string;
  move?: string;
  to?: string;
  wrap?: string;
  key?: string;
  unwrap?: string;
  split?: string;
  separator?: string;
  convert?: string;
  into?: 'string' | 'number';
  setSchemaVersion?: number;
  removeIdentity?: true;
  dropInstance?: true;
  if?: ValueTests;
}

export interface PatchDocument {
  safety: Safety;
  summary: string;
  risk?: string;
  /** This becomes the patch's `when`. In YAML, `when` already means conditions. */
  timing?: Timing;
  versions?: VersionRange[];
  when?: Condition[];
  edits: EditDocument[];
}

export interface RuleDocument extends Omit<RuleInfo, 'kind' | 'providers' | 'evidence'> {
  provider: string | string[];
  terraformOnly?: boolean;
  certainty?: Certainty;
  when?: Condition[];
  patch?: PatchDocument;
  evidence: { basis: Basis; note: string; links?: string[] };
}

export const PATH_OPERATIONS = ['set', 'remove', 'replace', 'move', 'wrap', 'unwrap', 'split', 'convert'] as const;
export const OPERATIONS = [...PATH_OPERATIONS, 'setSchemaVersion', 'removeIdentity', 'dropInstance'] as const;
