// The library's options. Each part is defined beside the code that uses it, and only that part is handed on.
import type { ReportOptions } from '../report/target-report';
import type { AccessOptions } from '../roots/access';
import type { Environment } from '../support/environment';
import type { DepthOptions } from './depths';
import type { PaceOptions } from './each-root';
import type { ExaminerOptions } from './examiner';
import type { ScopeOptions } from './scope';

/** How to reach a root's state. */
export interface TargetOptions extends Omit<AccessOptions, 'env'> {
  /** The environment that Terraform would run in. Default: this process's. */
  readonly env?: Environment;
}

export interface CheckOptions
  extends TargetOptions,
    ScopeOptions,
    ExaminerOptions,
    DepthOptions,
    PaceOptions,
    Omit<ReportOptions, 'declared' | 'planArgs'> {}

export const accessOf = (options: TargetOptions): AccessOptions => ({ ...options, env: options.env ?? process.env });
