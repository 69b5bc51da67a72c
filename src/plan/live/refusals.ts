// A plan that could not start, or that broke off without a reason, says nothing about the providers.
import { secretsIn, withoutCredentials } from '../../support/credentials';
import { DoctorError } from '../../support/errors';
import { parsePanic } from '../../support/go-panic';
import type { PlanOutcome } from '../outcome';
import type { CliDiagnostic, PlanRun } from '../proxy/run-plan';
import type { PlanSite } from './site';

/** These have a line, but the remedy is an option or an `init`. Their details hold only names. */
const NOT_SET_UP = /^(No value for required variable|Module (not installed|.* changed)|Unsupported \w+ Core version)$/;

const isAboutSetUp = ({ range, summary }: CliDiagnostic): boolean => !range || NOT_SET_UP.test(summary);

export function throwUnlessPlanned(
  { cli, cwd, env }: PlanSite,
  { isOk, diagnostics, complaint }: PlanRun,
  { failures }: PlanOutcome,
  hasConfigured: boolean,
): void {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const hasCrash = failures.some(({ kind }) => kind === 'panic' || kind === 'hang');
  const panic = errors.length === 0 ? parsePanic(complaint) : undefined;
  if (isOk || (errors.length > 0 && (hasConfigured || hasCrash || !errors.every(isAboutSetUp)))) return;
  if (panic)
    throw new DoctorError(`${cli.name} itself crashed in ${cwd}: ${panic.kind ?? 'panic'}, in ${panic.frames[0]}.`);
  const words =
    errors.map(({ summary, detail }) => `${summary}. ${detail}`).join('\n') || complaint || 'It made no plan.';
  throw new DoctorError(`${cli.name} plan failed in ${cwd}:\n${withoutCredentials(words, secretsIn(env))}`);
}
