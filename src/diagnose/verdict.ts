import type { TargetReport, Verdict } from './report';

/** A root is clear only if nothing was found and nothing that was asked for was left out. */
export function verdictOf({
  findings,
  error,
  coverage,
  noState,
}: Pick<TargetReport, 'findings' | 'error' | 'coverage' | 'noState'>): Verdict {
  if (findings.some(({ severity }) => severity === 'error')) return 'blocked';
  if (error) return 'unknown';
  if (findings.some(({ severity }) => severity === 'warning')) return 'review';
  // A verdict is about one state. A missing state and unexamined workspaces do not make it unknown.
  const otherGaps = Number(Boolean(noState)) + coverage.gaps.filter((gap) => gap.startsWith(OTHER_WORKSPACES)).length;
  return coverage.gaps.length > otherGaps ? 'unknown' : 'clear';
}

export const OTHER_WORKSPACES = 'its other workspaces were not examined';
