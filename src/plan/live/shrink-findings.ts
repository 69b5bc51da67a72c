// What `--shrink` adds to the findings of crashes.
import type { Finding } from '../../diagnose/report';
import type { Installed } from '../../provider/install/installer';
import { formatPath } from '../../support/json';
import { shellWord } from '../../support/quote';
import { sentences } from '../../support/words';
import { storedObjectsIn } from './calls';
import { type Candidate, editOf, tryInWholePlan } from './candidates';
import type { LivePlan, PlanSetting } from './plan-once';
import type { Culprit } from './probes';
import { type Shrunk, shrinkAll } from './shrink';
import type { Crash } from './watcher';

const VERDICTS = {
  holds: 'The command below makes that edit.',
  replaces: 'Do not make that edit: a plan with it creates or replaces an object.',
  fails: 'That edit is no cure: a plan with it still fails.',
};

const CANDIDATE_ADVICE =
  'Prefer a release without the crash, which --find-release looks for. With the edit, a whole plan did not crash on the instance, and created or replaced nothing more. That does not make the edit safe, so read the next plan before you apply it.';

export type Amendment = Partial<Pick<Finding, 'path' | 'detail' | 'snippet' | 'advice'>>;

export interface ShrinkResult {
  readonly amendments: Map<Crash, Amendment>;
  readonly culprits: Map<Crash, Culprit>;
}

/** `editTarget` are the quoted words that make `tfdoctor edit` reach the same state. */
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
    const stored = storedObjectsIn(crash.call, setting.state);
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
      ...(candidate &&
        verdict === 'holds' && { snippet: editCommand(candidate, editTarget), advice: CANDIDATE_ADVICE }),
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
  return ['tfdoctor', 'edit', ...[instance.address, ...change].map(shellWord), ...editTarget].join(' ');
}
