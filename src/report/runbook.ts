// The verdicts and steps of a report, arranged for people. Text and Markdown both open with them.
import type { Report, Step, TargetReport, Verdict } from '../diagnose/report';
import { groupBy, unique } from '../support/collections';
import { count, listOf } from '../support/words';
import { tally } from './summary';
import { nameOf } from './target-name';

export interface VerdictRow {
  readonly verdict: Verdict;
  /** One root, or for `clear` all of them. */
  readonly roots: string;
  readonly reason: string;
}

export interface SharedStep extends Omit<Step, 'command'> {
  readonly commands: readonly string[];
}

/** Roots whose steps read the same. */
export interface Runbook {
  readonly roots: readonly string[];
  readonly steps: readonly SharedStep[];
}

const WORST_FIRST: readonly Verdict[] = ['blocked', 'unknown', 'review', 'clear'];

export const WHEN_HEADINGS: Record<Step['when'], string> = { before: 'Before the merge', after: 'After the merge' };

/** Empty if every root is clear: the closing line says all there is to say then. */
export function verdictRows({ targets }: Report, verbose: boolean): VerdictRow[] {
  const byVerdict = groupBy(targets, ({ verdict }) => verdict);
  if (!verbose && byVerdict.get('clear')?.length === targets.length) return [];
  return WORST_FIRST.flatMap((verdict): VerdictRow[] => {
    const those = byVerdict.get(verdict) ?? [];
    if (verdict !== 'clear' || verbose || those.length < 2) {
      return those.map((target) => ({ verdict, roots: nameOf(target), reason: reasonOf(target) }));
    }
    return [{ verdict, roots: count(those.length, 'more root'), reason: listOf(those.map(nameOf), 3) }];
  });
}

function reasonOf(target: TargetReport): string {
  if (target.noState && target.verdict === 'clear') return 'no state yet';
  if (target.verdict !== 'unknown') return tally([target]).replace('No known', 'no known');
  return target.error ? 'it could not be examined' : listOf(target.coverage.gaps, 1);
}

export function runbooksOf({ targets }: Report): Runbook[] {
  const withSteps = WORST_FIRST.flatMap((verdict) =>
    targets.filter((target) => target.steps.length > 0 && target.verdict === verdict),
  );
  const alike = groupBy(withSteps, ({ steps }) => steps.map(({ when, text }) => `${when} ${text}`).join('\n'));
  return [...alike.values()].map((roots) => ({
    roots: roots.map(nameOf),
    steps: roots[0].steps.map(({ when, text }, index) => ({
      when,
      text,
      commands: joinCommands(unique(roots.flatMap(({ steps }) => steps[index]?.command ?? []))),
    })),
  }));
}

/** `check`, `fix` and `restore` take many roots, so their commands that differ only in the root become one. */
export function joinCommands(commands: readonly string[]): string[] {
  const parsed = commands.map((command) => {
    const [, head = command, target = '', rest = ''] =
      /^(tfdoctor (?:check|fix|restore))( [\w@+=:,./-]+)(| .*)$/s.exec(command) ?? [];
    return { head, target, rest };
  });
  return [...groupBy(parsed, ({ head, rest }) => `${head}\0${rest}`).values()].map(
    (alike) => alike[0].head + alike.map(({ target }) => target).join('') + alike[0].rest,
  );
}
