// Runs `plan -json` and reads its stream of messages.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { cleanUpOnce } from '../../support/cleanup';
import type { Environment } from '../../support/environment';
import { causeOf, DoctorError } from '../../support/errors';
import { type Json, parseJson, stringAt, valueAt } from '../../support/json';

export interface CliDiagnostic {
  readonly severity: 'error' | 'warning';
  /** Like `detail`, this is free text that may quote a secret. */
  readonly summary: string;
  readonly detail: string;
  readonly address?: string;
  /** The file is relative to the directory of the plan. */
  readonly range?: { readonly filename: string; readonly line: number };
  /** The block that holds the range, such as `resource "aws_eip" "nat"`. */
  readonly block?: string;
}

export interface PlannedChange {
  readonly address: string;
  /** `create`, `update`, `replace`, `delete`, `read`, `move`, `import`, `remove` or `noop`. */
  readonly action: string;
  /** Such as `cannot_update`, `tainted` or `replace_triggered_by`. */
  readonly reason?: string;
}

export interface PlanRun {
  readonly isOk: boolean;
  readonly diagnostics: readonly CliDiagnostic[];
  /** A plan that failed lists only some. */
  readonly changes: readonly PlannedChange[];
  /** The addresses of the managed instances whose refresh has ended. */
  readonly refreshed: ReadonlySet<string>;
  /** Standard error, which is where a wrong option or a crash of the CLI itself shows. */
  readonly complaint: string;
}

export interface PlanInvocation {
  /** The path of the executable. */
  readonly cli: string;
  /** What follows `plan -json -input=false`. */
  readonly args: readonly string[];
  readonly cwd: string;
  /** All of it. */
  readonly env: Environment;
  readonly onProgress?: (refreshedCount: number) => void;
}

export async function runPlan({ cli, args, cwd, env, onProgress }: PlanInvocation): Promise<PlanRun> {
  const child = spawn(cli, ['plan', '-json', '-input=false', ...args], { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const interrupt = cleanUpOnce(() => void child.kill('SIGINT'));
  const diagnostics: CliDiagnostic[] = [];
  const changes: PlannedChange[] = [];
  const refreshed = new Set<string>();
  createInterface(child.stdout).on('line', (line) => {
    const message = parseJson(line);
    const type = stringAt(message, 'type');
    if (type === 'diagnostic') diagnostics.push(diagnosticOf(valueAt(message, 'diagnostic')));
    if (type === 'planned_change') changes.push(changeOf(valueAt(message, 'change')));
    if (type !== 'refresh_complete') return;
    refreshed.add(stringAt(message, 'hook', 'resource', 'addr') ?? '');
    onProgress?.(refreshed.size);
  });
  try {
    const [[status], stderr] = await Promise.all([once(child, 'close'), text(child.stderr)]);
    return { isOk: status === 0, diagnostics, changes, refreshed, complaint: stripVTControlCharacters(stderr).trim() };
  } catch (error) {
    throw new DoctorError(`cannot run ${cli}: ${causeOf(error)}`);
  } finally {
    interrupt();
  }
}

/** Also reads the diagnostics of `validate -json`. */
export function diagnosticOf(json: Json | undefined): CliDiagnostic {
  const filename = stringAt(json, 'range', 'filename');
  return {
    severity: stringAt(json, 'severity') === 'warning' ? 'warning' : 'error',
    summary: stringAt(json, 'summary') ?? '',
    detail: stringAt(json, 'detail') ?? '',
    address: stringAt(json, 'address'),
    range: filename ? { filename, line: Number(valueAt(json, 'range', 'start', 'line')) } : undefined,
    block: stringAt(json, 'snippet', 'context'),
  };
}

const changeOf = (json: Json | undefined): PlannedChange => ({
  address: stringAt(json, 'resource', 'addr') ?? '',
  action: stringAt(json, 'action') ?? '',
  reason: stringAt(json, 'reason'),
});
