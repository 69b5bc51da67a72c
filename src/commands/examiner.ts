// Examines states with the rules, and then at each depth that was asked for.
import { Catalogue } from '../checkers/catalogue';
import type { Depth } from '../diagnose/depth';
import { diagnose, type Examination, type ExaminationContext, type ProviderInUse } from '../diagnose/diagnose';
import { choiceFor, type ProviderChoice, parseAnyChoice, parseChoice } from '../evidence/provider-versions';
import type { InstallOptions } from '../provider/install/options';
import type { Releases } from '../provider/install/releases';
import { installAddress } from '../provider/install/wanted';
import { type EvidenceOptions, gatherEvidence, readSharedEvidence } from '../roots/evidence';
import type { Target } from '../roots/target';
import type { State } from '../state/model';
import { parseState } from '../state/parse';
import { dataFolder } from '../terraform/root-layout';

export interface ExaminerOptions extends EvidenceOptions, Partial<InstallOptions> {
  /** `SOURCE@VERSION` each, where the version may be `latest`, `6` or a constraint. Default: each root's lock file. */
  readonly providers?: readonly string[];
  /** `SOURCE@VERSION` each: the versions before the bump. Default: the base revision's, or else the lock file's. */
  readonly from?: readonly string[];
  /** Folders with the user's own rules. */
  readonly rules?: readonly string[];
  /** Called with the size of each state, after it is read and before it is examined. */
  readonly onRead?: (byteCount: number) => void;
}

export interface Examiner {
  readonly catalogue: Catalogue;
  /** Every provider that the user named, at a new or an old version. */
  readonly choices: readonly ProviderChoice[];
  readonly depths: readonly Depth[];
  /** A root that was never applied is given an empty state: it still has a lock file and a configuration to judge. */
  parse(bytes: Buffer | undefined, source: string): State;
  contextFor(target: Target): Promise<ExaminationContext>;
  /** By default the depths take the providers that the user named, or else all. */
  examine(
    state: State,
    context: ExaminationContext,
    isWanted?: (inUse: ProviderInUse) => boolean,
  ): Promise<Examination>;
  /** Loaded on first use, since exact versions need no look-up. */
  releases(): Promise<Releases>;
  close(): void;
}

const NO_STATE = Buffer.from('{"version":4}');

export async function openExaminer(
  options: ExaminerOptions,
  configuredRules: readonly string[],
  depths: readonly Depth[],
): Promise<Examiner> {
  const catalogue = await Catalogue.open([...configuredRules, ...(options.rules ?? [])]);
  const choices = (options.providers ?? []).map(parseAnyChoice);
  const oldChoices = (options.from ?? []).map(parseChoice);
  const shared = readSharedEvidence(options);
  const isChosen = ({ judged }: ProviderInUse): boolean => choices.length === 0 || judged?.from === 'option';
  let loading: Promise<Releases> | undefined;
  const releases = (): Promise<Releases> =>
    (loading ??= import('../provider/install/releases').then(
      ({ Releases }) => new Releases({ ...options, env: options.env ?? process.env }),
    ));
  return {
    catalogue,
    choices: [...choices, ...oldChoices],
    releases,
    depths,
    parse(bytes, source) {
      options.onRead?.(bytes?.length ?? 0);
      return parseState(bytes ?? NO_STATE, source);
    },
    async contextFor({ root, store }) {
      const { folder, files, unit } = root;
      const gathered = await gatherEvidence(folder, shared, store, files);
      const workingFolder = unit?.workingFolder ?? folder;
      const data = dataFolder(workingFolder, options.env ?? process.env);
      const evidence = { ...gathered.evidence, downloads: { workingFolder, data, unitModule: unit?.module } };
      let { beforeBump } = root;
      if (beforeBump && unit) {
        const { withRenderedConstraints } = await import('../roots/rendered-bump');
        beforeBump = await withRenderedConstraints(beforeBump, unit, evidence.lockFile);
      }
      return { catalogue, choices, oldChoices, store, beforeBump, ...gathered, evidence };
    },
    async examine(state, context, isWanted = isChosen) {
      let examination = await diagnoseResolved(state, context, releases);
      for (const depth of depths) examination = await depth.deepen(examination, context, isWanted);
      return examination;
    },
    close() {
      for (const depth of depths) depth.close();
    },
  };
}

/**
 * Diagnoses once to learn which provider a choice such as `aws@latest` means, resolves it, and diagnoses again. All
 * roots get the same release.
 */
async function diagnoseResolved(
  state: State,
  context: ExaminationContext,
  releases: () => Promise<Releases>,
): Promise<Examination> {
  const examination = await diagnose(state, context);
  for (const { provider, judged } of examination.providers) {
    const choice = choiceFor(provider, context.choices);
    if (judged || !choice || choice.version) continue;
    const address = installAddress(provider, context.evidence.lockFile);
    choice.resolved.set(provider, await (await releases()).resolve(address, choice.constraint));
    return diagnoseResolved(state, context, releases);
  }
  return examination;
}
