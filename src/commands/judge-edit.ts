// Examines the result of an edit, as `check` would, before anything is written.
import type { Examination, ProviderInUse } from '../diagnose/diagnose';
import type { Finding } from '../diagnose/report';
import { keyOf, type TracedFinding } from '../diagnose/traced-finding';
import { misspelledAttributes } from '../repair/misspelled-attributes';
import { unknownAttributes } from '../repair/unknown-attributes';
import type { Target } from '../roots/target';
import type { Instance, State } from '../state/model';
import { instancesOf, objectName } from '../state/selection';
import { unique } from '../support/collections';
import { DoctorError } from '../support/errors';
import { listOf } from '../support/words';
import { isSameProvider } from '../terraform/provider-address';
import type { Examiner } from './examiner';

export interface Judgement {
  /** The errors and warnings that the edit brings, and those that the edited instances still have. */
  readonly findings: readonly Finding[];
  /** Whole sentences on why the result should not be written. */
  readonly objections: readonly string[];
}

export async function judgeEdit(
  examiner: Examiner,
  target: Target,
  edited: readonly Instance[],
  before: State,
  after: State,
): Promise<Judgement> {
  const context = await examiner.contextFor(target);
  const provider = edited[0]?.provider;
  const isWanted = (inUse: ProviderInUse): boolean =>
    provider !== undefined && isSameProvider(inUse.provider, provider);
  const result = await examiner.examine(after, context, isWanted);
  if (result.error) throw new DoctorError(`${result.error}\nNothing was written.`);
  const unmet = examiner.choices.find((choice) => !result.providers.some((inUse) => choice.names(inUse.provider)));
  if (unmet) throw new DoctorError(`nothing in ${target.store.source} names the provider in ${unmet.text}.`);

  // The rules of another provider do not read the edited instances.
  const isConcerned = ({ rule, provider: owner }: TracedFinding): boolean =>
    rule.kind !== 'provider' || (owner !== undefined && provider !== undefined && isSameProvider(owner, provider));
  const serious = result.findings.filter((traced) => traced.finding.severity !== 'info' && isConcerned(traced));
  const needsEarlier = serious.length > 0 || (result.replacedOrDestroyed?.size ?? 0) > 0;
  const earlier = needsEarlier ? await examiner.examine(before, context, isWanted) : result;
  const known = new Set(earlier.findings.map(severityKey));
  const names = new Set(edited.map(objectName));
  const isNew = (traced: TracedFinding): boolean => !known.has(severityKey(traced));
  const relevant = serious.filter((traced) => isNew(traced) || names.has(objectName(traced.finding)));
  const faults = relevant.filter(
    (traced) =>
      traced.failedReplay || (traced.finding.severity === 'error' && (isNew(traced) || traced.rule.kind === 'plan')),
  );
  const lost = [...(result.replacedOrDestroyed?.keys() ?? [])].filter(
    (address) => !earlier.replacedOrDestroyed?.has(address),
  );
  const objections = [
    ...faults
      .slice(0, 5)
      .map(({ finding }) => `${finding.address || 'The state'}: ${finding.message} (${finding.rule})`),
    ...(lost.length > 0 ? [`The next plan would replace or destroy ${listOf(lost)}.`] : []),
    ...wrongNames(result.providers.find(isWanted), edited, before, after),
    ...notJudged(result, examiner, edited, isWanted),
  ];
  return { findings: relevant.map(({ finding }) => finding), objections };
}

const severityKey = ({ finding }: TracedFinding): string => `${keyOf(finding)} ${finding.severity}`;

function wrongNames(
  inUse: ProviderInUse | undefined,
  edited: readonly Instance[],
  before: State,
  after: State,
): string[] {
  const { type, address, mode } = (edited[0] as Instance).resource;
  const schema = mode === 'managed' ? inUse?.schemaOf?.(type) : undefined;
  const unknownIn = (instances: readonly Instance[]): string[] =>
    unique(instances.flatMap((instance) => unknownAttributes(instance, schema)));
  const resources = after.resources.filter((resource) => resource.type === type && resource.address === address);
  const names = new Set(edited.map(objectName));
  const results = instancesOf({ resources }).filter((instance) => names.has(objectName(instance)));
  const known = unknownIn(edited);
  const added = unknownIn(results).filter((name) => !known.includes(name));
  const alike = before.resources.filter((resource) => resource.type === type && resource.mode === mode);
  return [
    ...(added.length > 0 ? [`In this version of the provider, ${type} has no ${listOf(added)}.`] : []),
    ...misspelledAttributes(edited, results, instancesOf({ resources: alike }))
      .filter(({ name }) => !schema?.members.has(name))
      .map(({ name, meant }) => `No ${type} in this state has ${name}. Did you mean ${meant}?`),
  ];
}

/** The user asked for the provider's verdict, so an instance that the provider never saw must not pass. */
function notJudged(
  { providers, notPlanned = [] }: Examination,
  { depths }: Examiner,
  edited: readonly Instance[],
  isWanted: (inUse: ProviderInUse) => boolean,
): string[] {
  if (depths.length === 0) return [];
  const replay = providers.find(isWanted)?.coverage.replay;
  const { resource } = edited[0] as Instance;
  if (!replay || resource.mode !== 'managed') return [`No provider can judge ${resource.address}.`];
  const addresses = new Set([resource.address, ...edited.map(({ address }) => address)]);
  const unreplayed = replay.notReplayed.find(({ address }) => addresses.has(address));
  const unplanned = notPlanned.find(
    (part) => part.addresses.length === 0 || part.addresses.some((one) => addresses.has(one)),
  );
  return [
    ...(unreplayed ? [`The provider did not judge ${unreplayed.address}: ${unreplayed.reason}.`] : []),
    ...(unplanned ? [`The forecast did not plan ${resource.address}: ${unplanned.reason}. ${unplanned.remedy}`] : []),
  ];
}
