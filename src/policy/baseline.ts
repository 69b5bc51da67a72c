// The findings that existed when a team adopted tfdoctor. The file holds only names, so it can be committed.
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { type Finding, isAtLeast, type TargetReport } from '../diagnose/report';
import { keyOf } from '../diagnose/traced-finding';
import { validateBaseline } from '../generated/baseline.mjs';
import { attempt } from '../support/errors';
import { readJsonDocument } from '../support/json-document';
import { requireRegularFile } from '../support/text';
import { count, listOf } from '../support/words';

type Entry = Pick<Finding, 'rule' | 'address' | 'deposed' | 'path' | 'severity'> & { readonly target: string };

const entryKey = (entry: Entry): string => `${entry.target}\0${keyOf(entry)}`;

export class Baseline {
  private readonly entries: Map<string, Entry>;
  private readonly met = new Set<Entry>();

  /** A baseline that is about to be written hides no findings, and need not exist yet. */
  constructor(
    private readonly file: string,
    private readonly isToBeWritten: boolean,
  ) {
    const isNew = isToBeWritten && !existsSync(file);
    if (!isNew) requireRegularFile(file);
    const { findings } = isNew
      ? { findings: [] }
      : readJsonDocument<{ findings: Entry[] }>(file, validateBaseline, 'a baseline');
    this.entries = new Map(findings.map((entry) => [entryKey(entry), entry]));
  }

  /** A finding that has grown more severe is a new one. */
  covers(target: string, finding: Finding): boolean {
    const entry = this.isToBeWritten ? undefined : this.entries.get(entryKey({ ...finding, target }));
    if (entry) this.met.add(entry);
    return entry !== undefined && isAtLeast(entry.severity, finding.severity);
  }

  /** Writes the file if that was asked for. Returns the notices for the report. */
  conclude(targets: readonly TargetReport[], unrunRules: readonly string[]): string[] {
    const examined = targets.filter(({ error }) => !error);
    const ids = new Set(examined.map(({ id }) => id));
    const isInReach = ({ target, rule }: Entry): boolean => ids.has(target) && !unrunRules.includes(rule);
    const entries = [...this.entries.values()];
    if (this.isToBeWritten)
      return [
        this.write(
          entries.filter((entry) => !isInReach(entry)),
          examined,
        ),
      ];
    const stale = entries.filter((entry) => isInReach(entry) && !this.met.has(entry));
    const names = listOf(
      stale.map(({ rule, address, target }) => `${rule} at ${address || 'the whole file'} in ${target}`),
      3,
    );
    return stale.length > 0
      ? [`${this.file} has ${count(stale.length, 'stale finding')}: ${names}. --write-baseline renews it.`]
      : [];
  }

  private write(kept: readonly Entry[], examined: readonly TargetReport[]): string {
    const found = examined.flatMap(({ id, findings }) =>
      findings.flatMap(({ rule, address, deposed, path, severity }) =>
        severity === 'info' ? [] : { target: id, rule, address, deposed, path, severity },
      ),
    );
    // One sorted line each, so that a change reads well in a diff.
    const lines = [...kept, ...found].map((entry) => `\n    ${JSON.stringify(entry)}`).sort();
    attempt(`write ${this.file}`, () => {
      // Remove it first. If it were a symbolic link, the write would change some other file.
      rmSync(`${this.file}.partial`, { force: true });
      writeFileSync(`${this.file}.partial`, `{\n  "baselineVersion": 1,\n  "findings": [${lines.join(',')}\n  ]\n}\n`);
      renameSync(`${this.file}.partial`, this.file);
    });
    return `Wrote ${count(lines.length, 'finding')} to ${this.file}.`;
  }
}
