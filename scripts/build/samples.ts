// What real builds of a provider said about their resource types. scripts/schema-tables.ts writes it.

export interface Samples {
  /** In rising order. */
  readonly releases: readonly string[];
  /** For each type, its schema version in each release, or `-` where the release lacks it: `- 0 0 1`. */
  readonly types: Readonly<Record<string, string>>;
}

/** Consecutive sampled releases that agree about a type. The releases between them are assumed to agree too. */
export interface Run {
  readonly first: string;
  readonly last: string;
  /** Undefined if these releases do not have the type. */
  readonly schemaVersion: number | undefined;
}

const ABSENT = '-';

export const encodeRow = (schemaVersions: readonly (number | undefined)[]): string =>
  schemaVersions.map((version) => version ?? ABSENT).join(' ');

export function runsOf({ releases, types }: Samples, type: string): Run[] {
  const cells = Object.hasOwn(types, type) ? (types[type] as string).split(' ') : releases.map(() => ABSENT);
  const runs: Run[] = [];
  for (const [index, release] of releases.entries()) {
    const cell = cells[index];
    const continued = cell === cells[index - 1] ? runs.pop() : undefined;
    const schemaVersion = cell === ABSENT ? undefined : Number(cell);
    runs.push({ first: continued?.first ?? release, last: release, schemaVersion });
  }
  return runs;
}
