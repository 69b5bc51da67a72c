// Looks for the nearest clear release with few tries. A fix is often in the very next release, so the neighbours
// come first. Then it jumps, and halves the distance once it has landed on a clear one.
import { compareVersions, type Version } from '../terraform/version';

export const MOST_TRIES = 12;
/**
 * The most later releases to try before a clear one is found. The other tries narrow it down, or go to earlier
 * releases.
 */
const MOST_LATER_TRIES = 7;
const NEIGHBOURS = 3;

export type Outcome = 'clear' | 'failing' | 'unknown';

export interface ReleaseOracle {
  /** The newest release that fits. This is all that the user's CLI can tell, because it cannot list releases. */
  newest(constraint: string): Promise<Version | undefined>;
  outcomeOf(version: Version): Promise<Outcome>;
}

export interface Try {
  readonly version: Version;
  readonly outcome: Outcome;
}

type Candidate = () => Promise<Version | undefined>;

export class ReleaseSearcher {
  readonly tries: Try[] = [];

  constructor(
    private readonly start: Version,
    private readonly oracle: ReleaseOracle,
  ) {}

  /** A later release if one is found, and otherwise an earlier one. `old` is the likeliest of those to be clear. */
  async nearestClear(old: Version | undefined): Promise<Version | undefined> {
    const { text, numbers } = this.start;
    const later = (limit = ''): Promise<Version | undefined> => this.oracle.newest(`> ${text}${limit}`);
    const laterJumps = [() => later(`, < ${numbers[0] + 1}.0.0`), () => later()];
    const earlierJumps = [
      () => this.oracle.newest(`< ${numbers[0]}.${numbers[1]}.0`),
      async () => (old && compareVersions(old, this.start) < 0 ? old : undefined),
      () => this.oracle.newest(`< ${numbers[0]}.0.0`),
    ];
    const clear =
      (await this.firstClear(() => this.lowestUntriedLater(), laterJumps, MOST_LATER_TRIES)) ??
      (await this.firstClear(() => this.newestUntried(`< ${text}`), earlierJumps, MOST_TRIES));
    return clear && this.narrow(clear);
  }

  /** Whether every release that would be a better answer has been seen to fail. */
  async isExhaustive(found: Version | undefined): Promise<boolean> {
    if (this.tries.some(({ outcome }) => outcome === 'unknown')) return false;
    const isLater = found && compareVersions(found, this.start) > 0;
    const better = isLater ? `> ${this.start.text}, < ${found.text}` : `> ${found?.text ?? '0.0.0'}`;
    return !(await this.newestUntried(better));
  }

  private async firstClear(next: Candidate, jumps: Candidate[], limit: number): Promise<Version | undefined> {
    const candidates = [...Array<Candidate>(NEIGHBOURS).fill(next), ...jumps];
    while (this.tries.length < limit) {
      const candidate = candidates.shift() ?? next;
      const version = await candidate();
      if (!version && candidate === next) return undefined;
      if (version && (await this.isClear(version))) return version;
    }
    return undefined;
  }

  private async narrow(clear: Version): Promise<Version> {
    const direction = Math.sign(compareVersions(clear, this.start));
    const distanceOrder = (a: Version, b: Version): number => direction * compareVersions(a, b);
    const nearer = [this.start, ...this.tries.map(({ version }) => version)].filter((v) => distanceOrder(v, clear) < 0);
    const bounds = [nearer.sort(distanceOrder).at(-1) as Version, clear].sort(compareVersions) as [Version, Version];
    const middle = this.tries.length < MOST_TRIES ? await this.between(...bounds) : undefined;
    if (!middle) return clear;
    return this.narrow((await this.isClear(middle)) ? middle : clear);
  }

  private async between(low: Version, high: Version): Promise<Version | undefined> {
    const range = `> ${low.text}, < ${high.text}`;
    const top = await this.oracle.newest(range);
    if (!top) return undefined;
    const [from, to] = [low.numbers, top.numbers];
    const half = (at: 0 | 1 | 2, floor = from[at]): number => Math.floor((floor + to[at]) / 2) + 1;
    const ceilings =
      from[0] < to[0]
        ? [`${half(0)}.0.0`, `${to[0]}.${half(1, 0)}.0`]
        : [from[1] < to[1] ? `${to[0]}.${half(1)}.0` : `${to[0]}.${to[1]}.${half(2)}`];
    return (await this.firstFound(ceilings.map((ceiling) => `${range}, < ${ceiling}`))) ?? top;
  }

  /** Finds the first small range above the start that holds an untried release, and then goes down in it. */
  private async lowestUntriedLater(): Promise<Version | undefined> {
    const above = `> ${this.start.text}`;
    const [major, minor] = this.start.numbers;
    const ceilings = [1, 4, 8]
      .map((step) => `${major}.${minor + step}.0`)
      .concat(`${major + 1}.0.0`, `${major + 1}.2.0`);
    let lowest: Version | undefined;
    let lower = await this.firstFound([...ceilings.map((ceiling) => `${above}, < ${ceiling}`), above]);
    while (lower) {
      lowest = lower;
      lower = await this.newestUntried(`${above}, < ${lowest.text}`);
    }
    return lowest;
  }

  private async firstFound(constraints: readonly string[]): Promise<Version | undefined> {
    for (const constraint of constraints) {
      const found = await this.newestUntried(constraint);
      if (found) return found;
    }
    return undefined;
  }

  private newestUntried(constraint: string): Promise<Version | undefined> {
    const tried = [this.start, ...this.tries.map(({ version }) => version)].filter(({ prerelease }) => !prerelease);
    return this.oracle.newest([constraint, ...tried.map(({ text }) => `!= ${text}`)].join(', '));
  }

  private async isClear(version: Version): Promise<boolean> {
    // An earlier try of this version was not clear, or the search would have stopped there.
    if (this.tries.some((tried) => tried.version.text === version.text)) return false;
    const outcome = await this.oracle.outcomeOf(version);
    this.tries.push({ version, outcome });
    return outcome === 'clear';
  }
}
