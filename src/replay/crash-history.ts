// Each panic costs a restart. So once several instances have died alike, others that hold nothing new are not run.

import type { Upgrade } from '../provider/provider';
import { remember } from '../support/collections';
import { isEmpty, isObject, type Json, type Path } from '../support/json';
import { causeKey, type Outcome, unchecked } from './outcome';

/** That one value is fatal says nothing of another. That this many of one kind are does. */
const ENOUGH_VALUES = 3;
/** From here on the guilty attribute alone decides, and what that leaves open is not checked. */
const MOST_DEATHS = 30;
const MOST_SURVIVORS = 100;

/** One value in an instance. `kind` is its place, less any list indices, and its form. */
interface Trait {
  readonly kind: string;
  readonly value: string;
}

interface Cause {
  readonly outcome: Outcome;
  /** By kind, the values that those who died of it held. */
  readonly held: Map<string, Set<string>>;
  deaths: number;
  /** What is held in common does not explain it: an instance that got through holds nothing new either. */
  isRefuted: boolean;
  /** No instance that got through has such a value in the guilty attribute. */
  isGuiltShared?: boolean;
}

/** The deaths of one type at one schema version. */
export class CrashHistory {
  private readonly causes = new Map<string, Cause>();
  private readonly survivors: Upgrade[] = [];
  private count = 0;

  recordDeath(request: Upgrade, outcome: Outcome): void {
    const cause = remember(
      this.causes,
      causeKey(outcome),
      (): Cause => ({ outcome, held: new Map(), deaths: 0, isRefuted: false }),
    );
    for (const { kind, value } of traitsOf(request)) remember(cause.held, kind, () => new Set<string>()).add(value);
    cause.isRefuted ||= this.survivors.some((survivor) => holdsNothingNew(traitsOf(survivor), cause));
    cause.deaths++;
    this.count++;
  }

  recordSurvival(request: Upgrade): void {
    if (this.survivors.length < MOST_SURVIVORS) this.survivors.push(request);
  }

  /** Undefined if the instance has to be run. */
  predict(request: Upgrade): Outcome | undefined {
    if (this.count < ENOUGH_VALUES) return undefined;
    const traits = traitsOf(request);
    const causes = [...this.causes.values()].filter(({ deaths, isRefuted }) => deaths >= ENOUGH_VALUES && !isRefuted);
    const isSpent = this.count >= MOST_DEATHS;
    const { outcome } =
      causes.find((cause) => holdsNothingNew(traits, cause) || (isSpent && this.sharesGuilt(traits, cause))) ?? {};
    if (outcome?.status === 'failed')
      return { ...outcome, failure: { ...outcome.failure, output: undefined }, isInferred: true };
    return (
      outcome ?? (isSpent ? unchecked(`${MOST_DEATHS} others of their type had each stopped the provider`) : undefined)
    );
  }

  private sharesGuilt(traits: readonly Trait[], cause: Cause): boolean {
    const path = cause.outcome.status === 'failed' && cause.outcome.failure.path;
    const isGuilty = (all: readonly Trait[]): boolean => {
      const there = path ? all.filter(({ kind }) => kind.startsWith(`${placeOf(path)} `)) : [];
      return there.length > 0 && holdsNothingNew(there, cause);
    };
    cause.isGuiltShared ??= !this.survivors.some((survivor) => isGuilty(traitsOf(survivor)));
    return cause.isGuiltShared && isGuilty(traits);
  }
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
    // Ids are mostly split at these characters.
    if (typeof value === 'string' && value) add(`string${value.replace(/[^/:;,|]/g, '').slice(0, 20)}`);
    else if (!value || value === true || isEmpty(value)) add(JSON.stringify(value));
    else if (Array.isArray(value)) for (const [index, element] of value.entries()) visit(element, [...path, index]);
    else if (!isObject(value) || typeof path.at(-1) === 'string') add(typeof value);
    else {
      // A key that is missing is as telling as a value.
      traits.push({ kind: `${placeOf(path)} ${Object.keys(value)}`, value: '' });
      for (const [name, inner] of Object.entries(value)) visit(inner, [...path, name]);
    }
  };
  visit(stored.json ? JSON.parse(stored.json.toString()) : { ...stored.flat }, []);
  return traits;
}
