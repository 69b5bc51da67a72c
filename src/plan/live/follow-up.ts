// What is done about the crashes that no rule knows: `--shrink` and `--crash-report`.
import type { TracedFinding } from '../../diagnose/traced-finding';
import type { Installed } from '../../provider/install/installer';
import { parseJson, stringAt } from '../../support/json';
import { listOf, sentences } from '../../support/words';
import { PLAN_RULES } from '../rules';
import { writeCrashReports } from './crash-report';
import type { LivePlan, PlanSetting } from './plan-once';
import { shrinkCrashes } from './shrink-findings';
import type { PlanSite } from './site';
import type { Crash } from './watcher';

export async function followUp(
  setting: PlanSetting,
  builds: readonly Installed[],
  plan: LivePlan,
  findings: readonly TracedFinding[],
  editTarget: readonly string[],
): Promise<{ findings: readonly TracedFinding[]; notices: string[] }> {
  const { shrink, crashReport } = setting.options;
  // A crash that a rule expected has that rule's finding, and none of its own.
  const crashOf = ({ rule, finding }: TracedFinding): Crash | undefined =>
    plan.crashes.find(
      ({ failure: { kind, address, detail = '' } }) =>
        rule === PLAN_RULES[kind] && finding.address === address && (finding.detail ?? '').startsWith(detail),
    );
  const unknown = findings.flatMap((traced) => crashOf(traced) ?? []);
  if (unknown.length === 0) return { findings, notices: [] };

  const shrunk = shrink ? await shrinkCrashes(setting, builds, plan, unknown, editTarget) : undefined;
  const amended = findings.map((traced) => {
    const news = shrunk?.amendments.get(crashOf(traced) as Crash);
    const detail = sentences(traced.finding.detail, news?.detail);
    return news ? { ...traced, finding: { ...traced.finding, ...news, detail } } : traced;
  });

  const notices = shrink ? [] : ['--shrink looks for the attribute behind a panic.'];
  if (!crashReport) {
    return {
      findings: amended,
      notices: [...notices, '--crash-report DIR writes what a maintainer needs, without your values.'],
    };
  }
  const described = unknown.map((crash) => ({
    ...crash,
    build: builds.find(({ provider }) => provider === crash.failure.provider) as Installed,
    culprit: shrunk?.culprits.get(crash),
  }));
  const written = writeCrashReports(crashReport, described, await versionOf(setting.site));
  return { findings: amended, notices: [...notices, `Wrote ${listOf(written)}, for the provider's maintainers.`] };
}

async function versionOf({ cli, cwd, env }: PlanSite): Promise<string> {
  const { stdout } = await cli.run(['version', '-json'], { cwd, env });
  return sentences(cli.name, stringAt(parseJson(stdout.toString()), 'terraform_version'));
}
