// Each panic costs a restart. So once several instances have crashed the provider in the same way, this predicts that
// similar instances will crash it too.

import type { Upgrade } from '../provider/provider';
import { remember } from '../support/collections';
import { isEmpty, isObject, type Json, type Path } from '../support/json';
import { causeKey, type Outcome, unchecked } from './outcome';

/** Once this many different values of one kind have crashed the provider, all values of that kind are assumed to. */
const ENOUGH_VALUES = 3;
/**
 * After this many crashes, only the guilty attribute is compared. Instances that it does not explain are not checked.
 */
const MOST_CRASHES = 30;
const MOST_SURVIVORS = 100;

/** One value in an instance. `kind` is its path without list indices, together with its form. */
interface Trait {
  readonly kind: string;
  readonly value: string;
}

interface Cause {
  readonly outcome: Outcome;
  /** The values, by kind, of the instances that caused this panic. */
  readonly held: Map<string, Set<string>>;
  crashes: number;
  /** An instance with the same kinds of values has passed, so these kinds do not explain the panic. */
  isRefuted: boolean;
  /** Whether no instance that passed has such a value in the guilty attribute. */
  isGuiltShared?: boolean;
}

/** The crashes of one resource type at one schema version. */
export class CrashHistory {
  private readonly causes = new Map<string, Cause>();
  private readonly survivors: Upgrade[] = [];
  private count = 0;

  recordCrash(request: Upgrade, outcome: Outcome): void {
    const cause = remember(
      this.causes,
      causeKey(outcome),
      (): Cause => ({ outcome, held: new Map(), crashes: 0, isRefuted: false }),
    );
    for (const { kind, value } of traitsOf(request)) remember(cause.held, kind, () => new Set<string>()).add(value);
    cause.isRefuted ||= this.survivors.some((survivor) => holdsNothingNew(traitsOf(survivor), cause));
    cause.crashes++;
    this.count++;
  }

  recordSurvival(request: Upgrade): void {
    if (this.survivors.length < MOST_SURVIVORS) this.survivors.push(request);
    const traits = this.causes.size > 0 ? traitsOf(request) : [];
    for (const cause of this.causes.values()) {
      cause.isRefuted ||= holdsNothingNew(traits, cause);
      if (isGuilty(traits, cause)) cause.isGuiltShared = false;
    }
  }

  /** Undefined if the instance has to be run. */
  predict(request: Upgrade): Outcome | undefined {
    if (this.count < ENOUGH_VALUES) return undefined;
    const traits = traitsOf(request);
    const causes = [...this.causes.values()].filter(({ crashes, isRefuted }) => crashes >= ENOUGH_VALUES && !isRefuted);
    const isOverLimit = this.count >= MOST_CRASHES;
    const { outcome } =
      causes.find((cause) => holdsNothingNew(traits, cause) || (isOverLimit && this.sharesGuilt(traits, cause))) ?? {};
    if (outcome?.status === 'failed')
      return { ...outcome, failure: { ...outcome.failure, output: undefined }, isInferred: true };
    return (
      outcome ??
      (isOverLimit
        ? unchecked(`${MOST_CRASHES} other instances of their type had already crashed the provider`)
        : undefined)
    );
  }

  private sharesGuilt(traits: readonly Trait[], cause: Cause): boolean {
    cause.isGuiltShared ??= !this.survivors.some((survivor) => isGuilty(traitsOf(survivor), cause));
    return cause.isGuiltShared && isGuilty(traits, cause);
  }
}

/** Whether the attribute that shrinking blamed holds the same kind of value as in the instances that crashed. */
function isGuilty(traits: readonly Trait[], cause: Cause): boolean {
  const path = cause.outcome.status === 'failed' && cause.outcome.failure.path;
  const there = path ? traits.filter(({ kind }) => kind.startsWith(`${placeOf(path)} `)) : [];
  return there.length > 0 && holdsNothingNew(there, cause);
}

const holdsNothingNew = (traits: readonly Trait[], { held }: Cause): boolean =>
  traits.every(({ kind, value }) => {
    const values = held.get(kind);
    return values !== undefined && (values.size >= ENOUGH_VALUES || values.has(value));
  });

const placeOf = (path: Path): string => path.filter((step) => typeof step === 'string').join('.');

function traitsOf({ stored }: Upgrade): Trait[] {
  const traits: Trait[] = [];
  const visit = (value: Json, path: Path): void => {
    const add = (form: string): void =>
      void traits.push({ kind: `${placeOf(path)} ${form}`, value: JSON.stringify(value) });
    // Providers mostly split ids at these characters, so they are part of a string's form.
    if (typeof value === 'string' && value) add(`string${value.replace(/[^/:;,|]/g, '').slice(0, 20)}`);
    else if (!value || value === true || isEmpty(value)) add(JSON.stringify(value));
    else if (Array.isArray(value)) for (const [index, element] of value.entries()) visit(element, [...path, index]);
    else if (!isObject(value) || typeof path.at(-1) === 'string') add(typeof value);
    else {
      // A missing key can cause a crash just as a value can.
      traits.push({ kind: `${placeOf(path)} ${Object.keys(value)}`, value: '' });
      for (const [name, inner] of Object.entries(value)) visit(inner, [...path, name]);
    }
  };
  visit(stored.json ? JSON.parse(stored.json.toString()) : { ...stored.flat }, []);
  return traits;
}
