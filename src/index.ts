export { check } from './commands/check';
export type { DiffOptions, StateDiff } from './commands/diff';
export type { EditOptions, EditResult } from './commands/edit';
export type { ExplainOptions } from './commands/explain';
export type { FixOptions, FixPlan } from './commands/fix';
export type { Offer } from './commands/fix-target';
export type { CheckOptions } from './commands/options';
export type { PlanOptions } from './commands/plan';
export type { RestoreOptions, RestoreResult, StateHistory } from './commands/restore';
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

/** Loading every command would take longer than a small check, so each is loaded when it is first called. */
const onDemand = <Module, Name extends keyof Module>(load: () => Promise<Module>, name: Name): Module[Name] =>
  (async (...args: unknown[]) => ((await load())[name] as (...args: unknown[]) => unknown)(...args)) as Module[Name];

export const diff = onDemand(() => import('./commands/diff'), 'diff');
export const edit = onDemand(() => import('./commands/edit'), 'edit');
export const explain = onDemand(() => import('./commands/explain'), 'explain');
export const planFixes = onDemand(() => import('./commands/fix'), 'planFixes');
export const applyFixes = onDemand(() => import('./commands/fix'), 'applyFixes');
export const fix = onDemand(() => import('./commands/fix'), 'fix');
export const plan = onDemand(() => import('./commands/plan'), 'plan');
export const backupsOf = onDemand(() => import('./commands/restore'), 'backupsOf');
export const historyOf = onDemand(() => import('./commands/restore'), 'historyOf');
export const restore = onDemand(() => import('./commands/restore'), 'restore');
export const restoreAll = onDemand(() => import('./commands/restore'), 'restoreAll');
