export { check } from './commands/check';
export { type DiffOptions, diff, type StateDiff } from './commands/diff';
export { type EditOptions, type EditResult, edit } from './commands/edit';
export { type ExplainOptions, explain } from './commands/explain';
export { applyFixes, type FixOptions, type FixPlan, fix, planFixes } from './commands/fix';
export type { Offer } from './commands/fix-target';
export type { CheckOptions } from './commands/options';
export { type PlanOptions, plan } from './commands/plan';
export {
  backupsOf,
  historyOf,
  type RestoreOptions,
  type RestoreResult,
  restore,
  restoreAll,
  type StateHistory,
} from './commands/restore';
export type {
  Coverage,
  Finding,
  Fix,
  ProviderCoverage,
  ReplayCoverage,
  Report,
  Severity,
  Step,
  TargetReport,
  Verdict,
  WayThrough,
} from './diagnose/report';
export type { Explanation } from './explain/explanation';
export type { StateChange } from './repair/changes';
export type { Write } from './repair/commit';
export type { UnguardedWrite } from './repair/consent';
export type { ValueChange } from './repair/value-edits';
export { type Format, renderReport } from './report/formats';
export { mergeReports } from './report/merge';
export { DoctorError } from './support/errors';
