export type {
  Coverage,
  Finding,
  Fix,
  ProviderCoverage,
  ReplayCoverage,
  Report,
  Severity,
  TargetReport,
  WayThrough,
} from './diagnose/report';
export { type Format, renderReport } from './report/formats';
export { mergeReports } from './report/merge';
export { check } from './run/check';
export { type ExplainOptions, type Explanation, explain } from './run/explain';
export { applyFixes, type FixPlan, planFixes } from './run/fix';
export type { FixOptions, Offer } from './run/fix-target';
export type { CheckOptions } from './run/options';
export { backupsOf, type RestoreOptions, type RestoreResult, restore } from './run/restore';
export { DoctorError } from './support/errors';
