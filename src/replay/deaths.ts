// Each panic costs a restart. So once several instances have died alike, others of their shape are not run.
import { remember } from '../support/collections';
import { isEmpty, type Json, type Path, valueAt } from '../support/json';
import { causeKey, type Outcome, unchecked } from './outcome';
import type { Upgrade } from './plugin/provider';

const ENOUGH_OF_ONE_SHAPE = 3;
/** From here on the guilty attribute alone decides, whatever the rest looks like. */
const ENOUGH_OF_ANY_SHAPE = 15;
const MOST_DEATHS = 50;

interface Pattern {
  readonly outcome: Outcome;
  readonly path: Path | undefined;
  /** By trait, then by shape: the guilty attribute of each that died. */
  readonly died: Map<string, Map<string, string[]>>;
  /** The traits, and the traits with their shapes, of those that got through. */
  readonly survived: Set<string>;
  count: number;
}

/** The deaths of one type at one schema version. */
export class Deaths {
  private readonly patterns = new Map<string, Pattern>();
  private count = 0;

  /** `survivors` are those that were run before this cause was known. */
  recordDeath(request: Upgrade, outcome: Outcome, survivors: () => Upgrade[]): void {
    const pattern = remember(this.patterns, causeKey(outcome), () => {
      const path = outcome.status === 'failed' ? outcome.failure.path : undefined;
      const created: Pattern = { outcome, path, died: new Map(), survived: new Set(), count: 0 };
      for (const survivor of survivors()) clear(created, survivor);
      return created;
    });
    const { trait, shape, value } = featuresOf(request, pattern.path);
    remember(
      remember(pattern.died, trait, () => new Map<string, string[]>()),
      shape,
      () => [],
    ).push(value);
    pattern.count++;
    this.count++;
  }

  recordSurvival(request: Upgrade): void {
    for (const pattern of this.patterns.values()) clear(pattern, request);
  }

  /** Undefined if the instance has to be run. */
  predict(request: Upgrade): Outcome | undefined {
    for (const { outcome, path, died, survived, count } of this.patterns.values()) {
      const { trait, shape, value } = featuresOf(request, path);
      const alike = died.get(trait)?.get(shape) ?? [];
      // That one value is fatal says nothing of another. That several are does.
      const deaths = Math.max(new Set(alike).size, alike.filter((other) => other === value).length);
      const isKnown =
        (deaths >= ENOUGH_OF_ONE_SHAPE && !survived.has(trait + shape)) ||
        (count >= ENOUGH_OF_ANY_SHAPE &&
          died.has(trait) &&
          !survived.has(trait) &&
          (path || outcome.status !== 'failed'));
      if (isKnown)
        return outcome.status === 'failed'
          ? { ...outcome, failure: { ...outcome.failure, output: undefined }, isInferred: true }
          : outcome;
    }
    return this.count >= MOST_DEATHS
      ? unchecked(`${MOST_DEATHS} others of their type had each stopped the provider`)
      : undefined;
  }
}

function clear({ path, survived }: Pattern, request: Upgrade): void {
  const { trait, shape } = featuresOf(request, path);
  survived.add(trait).add(trait + shape);
}

function featuresOf({ stored }: Upgrade, path: Path | undefined): { trait: string; shape: string; value: string } {
  const all: Json = stored.json ? JSON.parse(stored.json.toString()) : { ...stored.flat };
  const guilty = path ? valueAt(all, ...path) : valueAt(all, 'id');
  // Ids are mostly split at these.
  const separators = typeof guilty === 'string' ? guilty.replace(/[^/:;,|]/g, '') : '';
  return { trait: shapeOf(guilty, false) + separators, shape: shapeOf(all, true), value: JSON.stringify(guilty) ?? '' };
}

/** Which values are null, empty, true or false, and what types the others have. */
function shapeOf(value: Json | undefined, isBlock: boolean): string {
  if (value === undefined || value === null || typeof value === 'boolean' || value === 0 || isEmpty(value))
    return JSON.stringify(value) ?? 'absent';
  if (Array.isArray(value)) return `[${[...new Set(value.map((element) => shapeOf(element, true)))].sort()}]`;
  if (typeof value !== 'object' || !isBlock) return typeof value;
  return `{${Object.entries(value).map(([name, inner]) => `${name}:${shapeOf(inner, false)}`)}}`;
}
