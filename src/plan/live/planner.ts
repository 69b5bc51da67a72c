import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { Depth } from '../../diagnose/depth';
import type { Examination, ExaminationContext } from '../../diagnose/diagnose';
import type { TracedFinding } from '../../diagnose/traced-finding';
import { judgedVersion, oldVersion } from '../../evidence/provider-versions';
import { type Installed, Installer } from '../../provider/install/installer';
import type { State } from '../../state/model';
import { DoctorError } from '../../support/errors';
import { count, listOf, sentences } from '../../support/words';
import { displayName, isSameProvider, type Provider } from '../../terraform/provider-address';
import { dataFolder } from '../../terraform/root-layout';
import { installedModules, providersNeeded, wordsUsed } from '../modules';
import type { PlanOutcome } from '../outcome';
import { Places } from '../places';
import { PLAN_RULES } from '../rules';
import { reportCrashes, shrinkCrashes } from './follow-up';
import type { LivePlanOptions } from './options';
import { type LivePlan, type PlanSetting, planOnce } from './plan-once';
import { liveFindings, notPlannedIn } from './results';
import { atPlanSite, type PlanSite } from './site';
import type { Crash } from './watcher';

const SIDE_EFFECTS =
  'This was a real plan, with the side effects of any plan: providers log in, `external` programs run, and some reads renew a lease. No plan was saved.';

/** Runs the user's real plan through the proxy. */
export class Planner implements Depth {
  readonly kind = 'plan';
  private readonly installer: Installer;
  /** `--find-release` examines one state again and again. Only the first time is the user's own question. */
  private readonly examined = new WeakSet<State>();
  /** By the names of the releases, so that the old versions are planned only once. */
  private readonly outcomes = new Map<string, PlanOutcome>();

  constructor(private readonly options: LivePlanOptions) {
    this.installer = new Installer(options);
  }

  async deepen(examination: Examination, context: ExaminationContext): Promise<Examination> {
    try {
      return await atPlanSite(context, this.options, (site) => this.planAt(site, examination, context));
    } catch (error) {
      if (!(error instanceof DoctorError)) throw error;
      return { ...examination, error: error.message };
    }
  }

  close(): void {}

  private async planAt(site: PlanSite, examination: Examination, context: ExaminationContext): Promise<Examination> {
    const { state } = examination;
    const modules = await installedModules(site.cwd, dataFolder(site.cwd, site.env));
    const places = new Places(modules, (file) => originalOf(file, site.cwd, context.root));
    const setting = { site, state, places, usedWords: wordsUsed(modules, state), options: this.options };
    const named = [...examination.providers.map(({ provider }) => provider), ...providersNeeded(modules, state)];
    const providers = named.filter((one, index) => named.findIndex((other) => isSameProvider(one, other)) === index);
    const builds = await this.install(providers, context, false);
    const plan = await planOnce(setting, builds);
    try {
      const { outcome, restarts } = plan;
      this.outcomes.set(keyOf(context, builds), outcome);
      let error: string | undefined;
      const before = await this.planOld(setting, providers, context, builds, outcome).catch((cause) => {
        if (!(cause instanceof DoctorError)) throw cause;
        error = `the old versions could not be planned, so nothing was compared: ${cause.message}`;
        return undefined;
      });
      const findings = liveFindings(examination, before, outcome, this.options.showProviderOutput);
      const followed = this.examined.has(state)
        ? undefined
        : await this.followUp(setting, builds, plan, findings, context);
      this.examined.add(state);
      const restarted =
        restarts > 0 && `Providers were started again ${count(restarts, 'time')}, and logged in each time.`;
      return {
        ...examination,
        error,
        findings: followed?.findings ?? findings,
        planned: { instances: outcome.planned.size, by: 'plan' },
        notPlanned: notPlannedIn(outcome),
        notices: [...(examination.notices ?? []), sentences(SIDE_EFFECTS, restarted), ...(followed?.notices ?? [])],
      };
    } finally {
      plan.stop();
    }
  }

  private install(providers: readonly Provider[], context: ExaminationContext, isOld: boolean): Promise<Installed[]> {
    return Promise.all(
      providers.map(async (provider) => {
        const judged = judgedVersion(provider, context.choices, context.evidence)?.version;
        const version = (isOld && oldVersion(provider, context)) || judged;
        if (version) return this.installer.install(provider, version.text, context);
        const name = displayName(provider);
        const next = `Run \`terraform init\` in ${context.root}, or pass --provider ${name}@VERSION.`;
        throw new DoctorError(`cannot plan with ${name}: no lock file gives its version. ${next}`);
      }),
    );
  }

  /** Undefined if no version changes, or if the new plan shows nothing that the old one could explain. */
  private async planOld(
    setting: PlanSetting,
    providers: readonly Provider[],
    context: ExaminationContext,
    newBuilds: readonly Installed[],
    { changes, failures }: PlanOutcome,
  ): Promise<PlanOutcome | undefined> {
    if (changes.every(({ action }) => action === 'create') && failures.length === 0) return undefined;
    const builds = await this.install(providers, context, true);
    const key = keyOf(context, builds);
    if (key === keyOf(context, newBuilds)) return undefined;
    if (!this.outcomes.has(key)) {
      const { outcome, stop } = await planOnce(setting, builds);
      stop();
      this.outcomes.set(key, outcome);
    }
    return this.outcomes.get(key);
  }

  private async followUp(
    setting: PlanSetting,
    builds: readonly Installed[],
    plan: LivePlan,
    findings: readonly TracedFinding[],
    { root, store }: ExaminationContext,
  ): Promise<{ findings: TracedFinding[]; notices: string[] }> {
    const { shrink, crashReport } = this.options;
    const crashOf = ({ rule, finding }: TracedFinding): Crash | undefined =>
      plan.crashes.find(
        ({ failure }) =>
          rule === PLAN_RULES[failure.kind] &&
          finding.address === failure.address &&
          (finding.detail ?? '').startsWith(failure.detail ?? ''),
      );
    const unknown = findings.flatMap((traced) => crashOf(traced) ?? []);
    const editTarget = [
      '--state',
      root,
      ...(store?.otherWorkspaces?.length ? ['--workspace', store.workspace ?? 'default'] : []),
    ];
    const shrunk = shrink ? await shrinkCrashes(setting, builds, plan, unknown, editTarget) : undefined;
    const written =
      crashReport && unknown.length > 0
        ? await reportCrashes(crashReport, setting.site, builds, unknown, shrunk?.culprits)
        : [];
    const amended = findings.map((traced) => {
      const crash = crashOf(traced);
      const news = crash && shrunk?.amendments.get(crash);
      if (!news) return traced;
      return {
        ...traced,
        finding: { ...traced.finding, ...news, detail: sentences(traced.finding.detail, news.detail) },
      };
    });
    const notices = [
      written.length > 0 && `Wrote ${listOf(written)}, for the provider's maintainers. No value of yours is in there.`,
      unknown.length > 0 && !shrink && '--shrink looks for the attribute behind each crash.',
      unknown.length > 0 && !crashReport && '--crash-report DIR writes what a maintainer needs, without your values.',
    ];
    return { findings: amended, notices: notices.filter((notice) => notice !== false) };
  }
}

const keyOf = ({ root, store }: ExaminationContext, builds: readonly Installed[]): string =>
  JSON.stringify([root, store?.workspace, builds.map(({ name }) => name).sort()]);

/** Terragrunt plans a copy. A file that it generated or downloaded has no original. */
function originalOf(file: string, cwd: string, root: string): string {
  const original = join(root, relative(cwd, resolve(file)));
  return existsSync(original) ? original : file;
}
