// Runs `plan -json` and reads its stream of messages.
import { type Json, listAt, parseJson, stringAt, valueAt } from '../../support/json';
import { type CliInvocation, runCli } from './run-cli';

export interface CliDiagnostic {
  readonly severity: 'error' | 'warning';
  /** Like `detail`, this is free text that may quote a secret. */
  readonly summary: string;
  readonly detail: string;
  readonly address?: string;
  /** The file is relative to the directory of the plan. */
  readonly range?: { readonly filename: string } & Readonly<
    Record<'line' | 'column' | 'startByte' | 'endByte', number>
  >;
  /** The block that holds the range, such as `resource "aws_eip" "nat"`. */
  readonly block?: string;
}

export interface PlannedChange {
  readonly address: string;
  /** Set if a `moved` block applies. */
  readonly previousAddress?: string;
  /** `create`, `update`, `replace`, `delete`, `read`, `move`, `import`, `remove` or `noop`. */
  readonly action: string;
  /** Such as `cannot_update`, `tainted` or `replace_triggered_by`. */
  readonly reason?: string;
}

/** The start of a refresh. Its id is a stored value, so it stays in memory. */
export interface Refresh {
  readonly address: string;
  readonly type: string;
  readonly id?: string;
}

export interface PlanRun {
  readonly isOk: boolean;
  readonly diagnostics: readonly CliDiagnostic[];
  /** A plan that failed lists only some. */
  readonly changes: readonly PlannedChange[];
  /** The addresses of the managed instances whose refresh has ended. */
  readonly refreshed: ReadonlySet<string>;
  /** Under the addresses that the plan uses, and with those of imports. */
  readonly refreshes?: readonly Refresh[];
  /** Standard error, which is where a wrong option or a crash of the CLI itself shows. */
  readonly complaint: string;
}

export interface PlanInvocation extends CliInvocation {
  /** What follows `plan -json -input=false`. */
  readonly args: readonly string[];
  readonly onProgress?: (refreshedCount: number) => void;
}

export async function runPlan({ args, onProgress, ...invocation }: PlanInvocation): Promise<PlanRun> {
  const diagnostics: CliDiagnostic[] = [];
  const changes: PlannedChange[] = [];
  const refreshed = new Set<string>();
  const refreshes: Refresh[] = [];
  let hasSummary = false;
  const { isOk, complaint } = await runCli(invocation, ['plan', '-json', '-input=false', ...args], (line) => {
    const message = parseJson(line);
    const type = stringAt(message, 'type');
    if (type === 'diagnostic') diagnostics.push(diagnosticOf(valueAt(message, 'diagnostic')));
    if (type === 'planned_change') changes.push(changeOf(valueAt(message, 'change')));
    if (type === 'change_summary') hasSummary = true;
    if (type === 'refresh_start') refreshes.push(refreshOf(valueAt(message, 'hook')));
    if (type !== 'refresh_complete') return;
    refreshed.add(stringAt(message, 'hook', 'resource', 'addr') ?? '');
    onProgress?.(refreshed.size);
  });
  // Without a summary no changes were listed, so a refresh does not show that an instance was planned.
  if (!hasSummary) refreshed.clear();
  // A plan that failed has a summary too, and `plan -help` succeeds without one.
  return { isOk: isOk && hasSummary, diagnostics, changes, refreshed, refreshes, complaint };
}

/** A run with no changes. Validating needs neither variables nor a state. */
export async function runValidate(invocation: CliInvocation): Promise<PlanRun> {
  const lines: string[] = [];
  const result = await runCli(invocation, ['validate', '-json'], (line) => lines.push(line));
  const diagnostics = listAt(parseJson(lines.join('')), 'diagnostics').map(diagnosticOf);
  return { ...result, diagnostics, changes: [], refreshed: new Set() };
}

export function diagnosticOf(json: Json | undefined): CliDiagnostic {
  const filename = stringAt(json, 'range', 'filename');
  const at = (...path: string[]): number => Number(valueAt(json, 'range', ...path));
  return {
    severity: stringAt(json, 'severity') === 'warning' ? 'warning' : 'error',
    summary: stringAt(json, 'summary') ?? '',
    detail: stringAt(json, 'detail') ?? '',
    address: stringAt(json, 'address'),
    range: filename
      ? {
          filename,
          line: at('start', 'line'),
          column: at('start', 'column'),
          startByte: at('start', 'byte'),
          endByte: at('end', 'byte'),
        }
      : undefined,
    block: stringAt(json, 'snippet', 'context'),
  };
}

const refreshOf = (json: Json | undefined): Refresh => ({
  address: stringAt(json, 'resource', 'addr') ?? '',
  type: stringAt(json, 'resource', 'resource_type') ?? '',
  id: stringAt(json, 'id_key') === 'id' ? stringAt(json, 'id_value') : undefined,
});

const changeOf = (json: Json | undefined): PlannedChange => ({
  address: stringAt(json, 'resource', 'addr') ?? '',
  previousAddress: stringAt(json, 'previous_resource', 'addr'),
  action: stringAt(json, 'action') ?? '',
  reason: stringAt(json, 'reason'),
});
