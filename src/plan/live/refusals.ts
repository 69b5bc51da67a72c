// A plan that could not start, or that broke off without a reason, says nothing about the providers.
import { unique } from '../../support/collections';
import { secretsIn, withoutCredentials } from '../../support/credentials';
import { DoctorError } from '../../support/errors';
import { parsePanic } from '../../support/go-panic';
import type { PlanOutcome } from '../outcome';
import type { CliDiagnostic, PlanRun } from '../proxy/run-plan';
import type { PlanSite } from './site';

/** These have a line, but the remedy is an option or an `init`. Their details hold only names. */
const NOT_SET_UP = /^(No value for required variable|Module (not installed|.* changed)|Unsupported \w+ Core version)$/;

/** `init` cures these, and so does `--init`, which leaves the root as it is. */
const NEEDS_INIT = /^(Module (not installed|.* changed)$|Backend (initialization required|configuration .*changed))/;

/** A file of variables, or Terraform's name for a value that came from an option or the environment. */
const isInVariables = ({ range }: CliDiagnostic): boolean =>
  range !== undefined && !/\.(tf|tofu)(\.json)?$/.test(range.filename);

const isAboutSetUp = (error: CliDiagnostic): boolean =>
  !error.range || isInVariables(error) || NOT_SET_UP.test(error.summary);

function wordsOf(error: CliDiagnostic): string {
  const { summary, detail, range } = error;
  // These details quote the variable's value.
  if (isInVariables(error)) return `${summary}, at ${range?.filename}:${range?.line}.`;
  if (summary === 'Invalid -var option') return `${summary}. It takes NAME=VALUE.`;
  return NEEDS_INIT.test(summary) ? `${summary}. Run an init there, or pass --init.` : `${summary}. ${detail}`;
}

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
  const words = unique(errors.map(wordsOf)).join('\n') || complaint || 'It made no plan.';
  throw new DoctorError(`${cli.name} plan failed in ${cwd}:\n${withoutCredentials(words, secretsIn(env))}`);
}
