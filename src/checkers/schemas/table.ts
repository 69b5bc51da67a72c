import type { VersionRange } from '../../rules/ranges';

export interface Removal extends VersionRange {
  /** The first release without the type. `fixed` is the one that has it again. */
  readonly introduced: string;
  /** The types that can take over its objects. If there are several, the right one depends on the object. */
  readonly successors: readonly string[];
  /** The first release whose successors accept a `moved` block from it. */
  readonly movableSince?: string;
  /** An attribute that, where it is set, rules out both moving and importing the object. */
  readonly blockedBy?: string;
  readonly remark?: string;
  readonly link: string;
}

/** All that is known of one provider's resource types. The build makes it from the samples, changes and guides. */
export interface SchemaTable {
  /** The releases whose builds were sampled. */
  readonly releases: readonly string[];
  /** A line for each type: its name, and its history as history.ts reads it. A thousand keys would be slow to load. */
  readonly histories: string;
  readonly removals: Readonly<Record<string, Removal>>;
}
