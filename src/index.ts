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
export { check } from './run/check';
export { applyFixes, type FixOptions, type FixPlan, type Offer, planFixes } from './run/fix';
export type { CheckOptions } from './run/options';
export { backupsOf, type RestoreOptions, type RestoreResult, restore } from './run/restore';
export { DoctorError } from './support/errors';
