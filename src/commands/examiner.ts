// Examines states with the rules, and then at each depth that was asked for.
import { Catalogue } from '../checkers/catalogue';
import type { Depth } from '../diagnose/depth';
import { diagnose, type Examination, type ExaminationContext, type ProviderInUse } from '../diagnose/diagnose';
import { type ProviderChoice, parseChoice } from '../evidence/provider-versions';
import { type EvidenceOptions, gatherEvidence, readSharedEvidence } from '../roots/evidence';
import type { Target } from '../roots/target';
import type { State } from '../state/model';
import { parseState } from '../state/parse';

export interface ExaminerOptions extends EvidenceOptions {
  /** `SOURCE@VERSION` each. Default: the versions in each root's lock file. */
  readonly providers?: readonly string[];
  /** Folders with the user's own rules. */
  readonly rules?: readonly string[];
  /** Told the size of each state, between reading and examining it. */
  readonly onRead?: (byteCount: number) => void;
}

export interface Examiner {
  readonly catalogue: Catalogue;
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
  close(): void;
}

const NO_STATE = Buffer.from('{"version":4}');

export async function openExaminer(
  options: ExaminerOptions,
  configuredRules: readonly string[],
  depths: readonly Depth[],
): Promise<Examiner> {
  const catalogue = await Catalogue.open([...configuredRules, ...(options.rules ?? [])]);
  const choices = (options.providers ?? []).map(parseChoice);
  const shared = readSharedEvidence(options);
  const isChosen = ({ judged }: ProviderInUse): boolean => choices.length === 0 || judged?.from === 'option';
  return {
    catalogue,
    choices,
    depths,
    parse(bytes, source) {
      options.onRead?.(bytes?.length ?? 0);
      return parseState(bytes ?? NO_STATE, source);
    },
    contextFor: async ({ root, store }) => ({
      catalogue,
      choices,
      store,
      beforeBump: root.beforeBump,
      ...(await gatherEvidence(root.folder, shared, store.file, root.files)),
    }),
    async examine(state, context, isWanted = isChosen) {
      let examination = await diagnose(state, context);
      for (const depth of depths) examination = await depth.deepen(examination, context, isWanted);
      return examination;
    },
    close() {
      for (const depth of depths) depth.close();
    },
  };
}
