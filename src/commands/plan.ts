import { readdirSync, statSync } from 'node:fs';
import type { Report } from '../diagnose/report';
import type { LivePlanOptions } from '../plan/live/options';
import { attempt, DoctorError, orElse } from '../support/errors';
import { checkAt } from './check';
import { accessOf, type CheckOptions } from './options';

type Shared = 'providers' | 'from' | 'findRelease' | 'workspace' | 'rules' | 'config' | 'baseline' | 'brief' | 'env';

export interface PlanOptions extends Omit<LivePlanOptions, 'env' | 'changedSince'>, Pick<CheckOptions, Shared> {
  /** A root module's directory, or a Terragrunt unit's. Default: the current one. */
  readonly root?: string;
}

/** Runs a real plan, and names the instances that crash a provider. It saves no plan and never writes to a state. */
export async function plan({ root = '.', ...options }: PlanOptions = {}): Promise<Report> {
  if (!attempt(`read ${root}`, () => statSync(root)).isDirectory()) {
    throw new DoctorError(`${root} is not a directory. A plan needs a root module, and not only its state.`);
  }
  const { crashReport } = options;
  if (crashReport && orElse([], () => readdirSync(crashReport)).length > 0) {
    throw new DoctorError(`${crashReport} is not empty. Name a new directory for the crash report.`);
  }
  const [{ Planner }, { allVariables, withoutVariables }] = await Promise.all([
    import('../plan/live/planner'),
    import('../plan/live/arguments'),
  ]);
  const planner = new Planner({ ...options, env: accessOf(options).env });
  const carried = { ...allVariables(options), planArgs: withoutVariables(options.args ?? []) };
  return checkAt([planner], { ...options, ...carried, targets: [root] });
}
