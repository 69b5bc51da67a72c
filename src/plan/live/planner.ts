import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { type CarriedOptions, carriedFlags } from '../../diagnose/command-lines';
import type { Depth } from '../../diagnose/depth';
import type { Examination, ExaminationContext } from '../../diagnose/diagnose';
import { judgedVersion, oldVersion } from '../../evidence/provider-versions';
import { type Installed, Installer } from '../../provider/install/installer';
import type { State } from '../../state/model';
import { DoctorError } from '../../support/errors';
import { shellWord } from '../../support/quote';
import { count, sentences } from '../../support/words';
import { displayName, isSameProvider, type Provider } from '../../terraform/provider-address';
import { dataFolder } from '../../terraform/root-layout';
import { installedModules, providersNeeded, wordsUsed } from '../modules';
import { byReason, type PlanOutcome } from '../outcome';
import { Places } from '../places';
import { followUp } from './follow-up';
import type { LivePlanOptions } from './options';
import { type PlanSetting, planOnce } from './plan-once';
import { liveFindings } from './results';
import { atPlanSite, type PlanSite } from './site';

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

  constructor(private readonly options: LivePlanOptions & CarriedOptions) {
    this.installer = new Installer(options);
  }

  async deepen(examination: Examination, context: ExaminationContext): Promise<Examination> {
    try {
      const providers = [...examination.providers, ...(context.evidence.pins ?? [])].map(({ provider }) => provider);
      const hasState = examination.state.spans.has('serial');
      return await atPlanSite(context, { providers, hasState }, this.options, (site) =>
        this.planAt(site, examination, context),
      );
    } catch (error) {
      if (!(error instanceof DoctorError)) throw error;
      return { ...examination, error: error.message, planned: { instances: 0, by: 'plan' } };
    }
  }

  /** Each plan stops its own providers. */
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
      const { root, store } = context;
      const editTarget = ['--state', shellWord(root), ...(store ? carriedFlags(store, this.options) : [])];
      const followed = this.examined.has(state)
        ? undefined
        : await followUp(setting, builds, plan, findings, editTarget);
      this.examined.add(state);
      const restarted = restarts > 0 && `It took ${count(restarts, 'restart')} of a provider, each with a new login.`;
      return {
        ...examination,
        error,
        findings: followed?.findings ?? findings,
        planned: { instances: outcome.planned.size, by: 'plan' },
        notPlanned: byReason(outcome.skipped ?? []),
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
}

const keyOf = ({ root, store }: ExaminationContext, builds: readonly Installed[]): string =>
  JSON.stringify([root, store?.workspace, builds.map(({ name }) => name).sort()]);

/** Terragrunt plans a copy. A file that it generated or downloaded has no original. */
function originalOf(file: string, cwd: string, root: string): string {
  const original = join(root, relative(cwd, resolve(file)));
  return existsSync(original) ? original : file;
}
