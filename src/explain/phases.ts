// In which phase of a run a failure happened.
import { ERROR_KINDS, type ErrorKind } from './error-titles';
import type { Phase } from './explanation';
import { type LoggedError, squash } from './logged-errors';

const CALLS: readonly [RegExp, Phase][] = [
  [/^(Get|Stop)/, 'init'],
  [/^(Validate|Prepare)/, 'validate'],
  [/^Configure/, 'configure'],
  [/^(Upgrade|Move)/, 'upgrade'],
  [/^(Read|Import|Open)/, 'refresh'],
  [/^(Plan|Call)/, 'plan'],
  [/^Apply/, 'apply'],
];

export const phaseOfCall = (call: string | undefined): Phase | undefined =>
  CALLS.find(([pattern]) => call && pattern.test(call))?.[1];

/** For a stack that was cut short, or is of another goroutine: the names that providers and SDKs give their functions. */
const FUNCTIONS: readonly [RegExp, Phase][] = [
  [/StateUpgrade|Upgrade(Resource|JSON|Flatmap)?State|UpgradeV\d|MigrateState|StateV\d+ToV\d/i, 'upgrade'],
  [/(Create|Update|Delete|\.Apply|\.create|\.update|\.delete)(Context)?[ .]/, 'apply'],
  [/Diff[ .]|ModifyPlan|PlanModify/, 'plan'],
  [/Read(Context)?[ .]|\.read |\.Refresh(WithoutUpgrade)? /, 'refresh'],
  [/[cC]onfigure(Provider|Context)?[ .]/, 'configure'],
  [/[vV]alidate/, 'validate'],
];

/** The outermost function decides, since a create ends with a read, and a read may validate. */
export const phaseOfFrames = (frames: readonly string[]): Phase | undefined =>
  frames.flatMap((frame) => FUNCTIONS.find(([name]) => name.test(frame.replace(/ \(.*/, ' ')))?.[1] ?? []).at(-1);

const comparable = (text: string): string =>
  squash(text)
    .toLowerCase()
    .replace(/^(error:?)+/, '');

const TITLES = ERROR_KINDS.flatMap(({ titles, ...kind }) =>
  titles
    .trim()
    .split('\n')
    .map((title) => ({ start: comparable(title), kind })),
).sort((a, b) => b.start.length - a.start.length);

function kindOfTitle(text: string): ErrorKind | undefined {
  const title = comparable(text.slice(0, 200));
  return TITLES.find(({ start }) => title.startsWith(start))?.kind;
}

/** The local backend reads the state as it locks it, and reports a broken state as a failure to lock. */
const BROKEN_STATE = /Unsupportedstatefileformat|instate:|statesnapshotwascreatedby/;
/** Providers have their own words for a failed upgrade. */
const FAILED_UPGRADE =
  /^.{0,80}((upgrad|migrat)(e|ing)(the|resource)?state|state(upgrade|migration))|UpgradeResourceState|missingexpected[[{]/i;

export function classify({ squashed, address, type, call }: LoggedError): ErrorKind {
  const titled = kindOfTitle(squashed);
  if (titled?.phase === 'lock' && BROKEN_STATE.test(squashed))
    return { phase: 'load', summary: 'Terraform cannot load the state' };
  // A provider may read or create things as it signs in.
  if (address && !type && titled?.phase !== 'validate')
    return { phase: 'configure', summary: 'The provider cannot be configured' };
  if (titled) return titled;
  const phase = phaseOfCall(call);
  if (phase) return { phase, summary: 'A call to the provider failed' };
  if (FAILED_UPGRADE.test(squashed))
    return { phase: 'upgrade', summary: 'The provider cannot read the stored instance' };
  if (address?.includes(`data.${type}.`)) return { phase: 'refresh', summary: 'A data source failed' };
  if (/^provider\.[\w-]+:nosuitableversion/.test(squashed))
    return { phase: 'init', summary: 'A provider is not installed' };
  return { phase: 'unknown', summary: 'An error of the provider or of Terraform' };
}
