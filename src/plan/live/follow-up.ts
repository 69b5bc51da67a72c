// What is done about the crashes that no rule knows: `--shrink` and `--crash-report`.
import type { Finding } from '../../diagnose/report';
import type { Installed } from '../../provider/install/installer';
import { formatPath, parseJson, stringAt } from '../../support/json';
import { shellWord } from '../../support/quote';
import { sentences } from '../../support/words';
import { storedWithSameId } from './calls';
import { type Candidate, editOf, tryInWholePlan } from './candidates';
import { writeCrashReports } from './crash-report';
import type { LivePlan, PlanSetting } from './plan-once';
import type { Culprit } from './probes';
import { type Shrunk, shrinkAll } from './shrink';
import type { PlanSite } from './site';
import type { Crash } from './watcher';

const VERDICTS = {
  holds:
    'With the edit below, a whole plan did not crash on it, and created or replaced nothing more. That does not make the edit safe, so read the next plan before you apply it.',
  replaces: 'Do not make that edit: a whole plan with it creates or replaces an object.',
  fails: 'That edit is no cure: a whole plan with it still fails.',
};

export type Amendment = Partial<Pick<Finding, 'path' | 'detail' | 'snippet'>>;

export interface ShrinkResult {
  readonly amendments: Map<Crash, Amendment>;
  readonly culprits: Map<Crash, Culprit>;
}

/** `editTarget` are the words that make `tfdoctor edit` reach the same state. */
export async function shrinkCrashes(
  setting: PlanSetting,
  builds: readonly Installed[],
  plan: LivePlan,
  crashes: readonly Crash[],
  editTarget: readonly string[],
): Promise<ShrinkResult> {
  const shrunk = await shrinkAll(crashes, setting.options.onProgress);
  plan.stop();
  const culprits = new Map([...shrunk].filter((entry): entry is [Crash, Culprit] => typeof entry[1] !== 'string'));
  const candidates = new Map<Crash, Candidate>();
  for (const [crash, culprit] of culprits) {
    const { address } = crash.failure;
    const stored = storedWithSameId(crash.call, setting.state);
    const [instance, ...others] = stored.length > 1 ? stored.filter((one) => one.address === address) : stored;
    const isEditable = instance && !instance.deposed && others.length === 0 && culprit.isConstant;
    if (isEditable) candidates.set(crash, { address, instance, culprit });
  }
  const verdicts = await tryInWholePlan(setting, builds, plan.outcome, [...candidates.values()]);
  const amend = (crash: Crash, result: Shrunk): Amendment => {
    if (typeof result === 'string') return { detail: whyNoCulprit(crash, result) };
    const candidate = candidates.get(crash);
    const verdict = candidate && verdicts.get(candidate);
    return {
      path: result.path,
      detail: sentences(`The call passes once ${result.words}.`, verdict && VERDICTS[verdict]),
      snippet: candidate && verdict === 'holds' ? editCommand(candidate, editTarget) : undefined,
    };
  };
  return { culprits, amendments: new Map([...shrunk].map(([crash, result]) => [crash, amend(crash, result)])) };
}

function whyNoCulprit({ call }: Crash, result: 'none' | 'unfinished'): string {
  if (result === 'unfinished') return 'The search for the attribute reached its limit.';
  const cause = call.method === 'ReadResource' ? "the API's reply" : "the configuration or the API's reply";
  return `No edit of the stored values got past it, so ${cause} is at fault and no patch will help.`;
}

function editCommand({ instance, culprit }: Candidate, editTarget: readonly string[]): string {
  const edit = editOf(culprit);
  const path = formatPath(edit.path);
  const change = edit.op === 'set' ? ['--set', `${path}=${edit.json}`] : ['--unset', path];
  return ['tfdoctor', 'edit', instance.address, ...change, ...editTarget].map(shellWord).join(' ');
}

/** Returns the paths of the descriptions. */
export async function reportCrashes(
  folder: string,
  { cli, cwd, env }: PlanSite,
  builds: readonly Installed[],
  crashes: readonly Crash[],
  culprits: ReadonlyMap<Crash, Culprit> | undefined,
): Promise<string[]> {
  const { stdout } = await cli.run(['version', '-json'], { cwd, env });
  const version = stringAt(parseJson(stdout.toString()), 'terraform_version') ?? 'of unknown version';
  const described = crashes.map((crash) => ({
    ...crash,
    build: builds.find(({ provider }) => provider === crash.failure.provider) as Installed,
    culprit: culprits?.get(crash),
  }));
  return writeCrashReports(folder, described, `${cli.name} ${version}`);
}
