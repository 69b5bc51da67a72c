import type { RuleKind } from '../rules/rule';
import type { Examination, ExaminationContext, ProviderInUse } from './diagnose';

/** A way to see more than the rules do, by running the real providers. One serves all the roots of a command. */
export interface Depth {
  /** The kind of rule that its findings have. */
  readonly kind: RuleKind;
  /** Adds its findings and coverage. What it could not do becomes the examination's `error` or one of its `gaps`. */
  deepen(
    examination: Examination,
    context: ExaminationContext,
    isWanted: (inUse: ProviderInUse) => boolean,
  ): Promise<Examination>;
  close(): void;
}
