// `--find-release`: examines the same state at other releases, as deeply as it was examined at the one judged.
import { diagnose, type Examination, type ExaminationContext } from '../diagnose/diagnose';
import { MOST_TRIES, type Outcome, ReleaseSearcher } from '../diagnose/release-search';
import { isAtLeast, type ReleaseSearch, type Severity } from '../diagnose/report';
import { oldVersion, parseChoice } from '../evidence/provider-versions';
import type { Suppressor } from '../policy/suppress';
import { installAddress } from '../provider/install/wanted';
import { DoctorError } from '../support/errors';
import { displayName, isSameProvider, type Provider } from '../terraform/provider-address';
import { compareVersions, type Version } from '../terraform/version';
import type { Examiner } from './examiner';

type Searcher = Pick<Examiner, 'examine' | 'releases'>;

/** One search for each provider that is not clear at the version judged. */
export async function findReleases(
  examiner: Searcher,
  context: ExaminationContext,
  examination: Examination,
  suppress: Suppressor,
): Promise<ReleaseSearch[]> {
  const searches: ReleaseSearch[] = [];
  const knownFaults = new Set(faultsIn(examination, suppress));
  for (const { provider, judged } of examination.providers) {
    // No release of a provider cures a fault of the state file itself.
    const hasFinding = ({ findings }: Examination, severity: Severity): boolean =>
      findings.some(
        ({ finding, rule, provider: owner }) =>
          rule.kind !== 'core' &&
          owner &&
          isSameProvider(owner, provider) &&
          isAtLeast(finding.severity, severity) &&
          !suppress(finding),
      );
    if (!judged || !hasFinding(examination, 'warning')) continue;

    const outcomeOf = async ({ text }: Version): Promise<Outcome> => {
      const there = { ...context, choices: [...context.choices, parseChoice(`${provider.address}@${text}`)] };
      // A release that the rules know to fail is not worth a download.
      if (hasFinding(await diagnose(examination.state, there), 'error')) return 'failing';
      const result = await examiner.examine(examination.state, there, (inUse) =>
        isSameProvider(inUse.provider, provider),
      );
      // A release can also break an output, or replace an object of another provider.
      const isWorse = faultsIn(result, suppress).some((fault) => !knownFaults.has(fault));
      // If the version judged is also the old one, a release that loses the same object differs from it in nothing.
      const isStillLost = lostIn(examination, suppress).some((address) => result.replacedOrDestroyed?.has(address));
      if (isWorse || isStillLost || hasFinding(result, 'warning')) return 'failing';
      const leftOutBefore = new Set(leftOut(examination));
      return result.error || leftOut(result).some((part) => !leftOutBefore.has(part)) ? 'unknown' : 'clear';
    };
    searches.push(await search(examiner, provider, judged.version, context, outcomeOf));
  }
  return searches;
}

async function search(
  examiner: Searcher,
  provider: Provider,
  version: Version,
  context: ExaminationContext,
  outcomeOf: (version: Version) => Promise<Outcome>,
): Promise<ReleaseSearch> {
  const releases = await examiner.releases();
  const address = installAddress(provider, context.evidence.lockFile);
  const searcher = new ReleaseSearcher(version, { newest: (range) => releases.newest(address, range), outcomeOf });
  const resultOf = (found: Version | undefined, isExhaustive: boolean): ReleaseSearch => ({
    provider: displayName(provider),
    version: version.text,
    nearestClear: found?.text ?? null,
    tried: searcher.tries
      .toSorted((a, b) => compareVersions(a.version, b.version))
      .map((tried) => ({ version: tried.version.text, outcome: tried.outcome })),
    limit: MOST_TRIES,
    isExhaustive,
  });
  try {
    const found = await searcher.nearestClear(oldVersion(provider, context));
    return resultOf(found, await searcher.isExhaustive(found));
  } catch (error) {
    if (!(error instanceof DoctorError)) throw error;
    return { ...resultOf(undefined, false), error: error.message };
  }
}

const faultsIn = ({ findings }: Examination, suppress: Suppressor): string[] =>
  findings
    .filter(({ finding, rule }) => rule.kind === 'plan' && isAtLeast(finding.severity, 'warning') && !suppress(finding))
    .map(({ finding }) => `${finding.rule} ${finding.address}`);

const lostIn = ({ findings }: Examination, suppress: Suppressor): string[] =>
  findings
    .filter(({ finding }) => finding.rule === 'plan/replace' && finding.severity === 'warning' && !suppress(finding))
    .map(({ finding }) => finding.address);

/** What an examination could not look at. A release that hides more than the one judged is not known to be clear. */
const leftOut = ({ providers, notPlanned = [] }: Examination): string[] => [
  ...providers.flatMap(({ coverage }) => coverage.replay?.notReplayed ?? []).map(({ address }) => address),
  ...notPlanned.flatMap(({ reason, addresses }) => (addresses.length > 0 ? addresses : reason)),
];
