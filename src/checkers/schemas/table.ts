import type { VersionRange } from '../../rules/ranges';
import type { Samples } from './samples';

export interface Removal extends VersionRange {
  /** The first release without the type. `fixed` is the one that has it again. */
  readonly introduced: string;
  /** The types that can take its objects over. With several, the object decides. */
  readonly successors: readonly string[];
  /** The first release whose successors accept a `moved` block from it. */
  readonly movableSince?: string;
  readonly remark?: string;
  readonly link: string;
}

/** All that is known of one provider's resource types. The build makes it from the samples and the guides. */
export interface SchemaTable extends Samples {
  readonly removals: Readonly<Record<string, Removal>>;
}
