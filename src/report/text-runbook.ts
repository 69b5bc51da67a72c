import type { Report, Verdict } from '../diagnose/report';
import { oneLine } from '../support/quote';
import { listOf } from '../support/words';
import { type Runbook, verdictRows, WHEN_HEADINGS } from './runbook';
import { type Look, type Style, wrap } from './terminal';

const STYLES: Record<Verdict, Style> = { blocked: 'red', unknown: 'yellow', review: 'yellow', clear: 'green' };
const WIDEST_ROOT = 50;

export function verdictBlock(report: Report, look: Look): string[] {
  const rows = verdictRows(report, look.verbose);
  const width = Math.min(WIDEST_ROOT, Math.max(...rows.map(({ roots }) => roots.length)));
  return rows.map(({ verdict, roots, reason }) => {
    const label = look.paint(STYLES[verdict], verdict.toUpperCase().padEnd(7));
    return `${label}  ${oneLine(roots).padEnd(width)}  ${oneLine(reason)}`;
  });
}

export function runbookBlock({ roots, steps }: Runbook, isFleet: boolean, look: Look): string[] {
  const hasMerge = steps.some(({ when }) => when === 'after');
  const title = isFleet ? `Steps for ${listOf(roots, look.verbose ? Infinity : 6)}` : 'Steps';
  return [
    look.paint('bold', oneLine(title)),
    ...steps.flatMap(({ when, text, commands }, index) => {
      const [first = '', ...rest] = wrap(text, look, ' '.repeat(5));
      return [
        ...(hasMerge && when !== steps[index - 1]?.when ? [`  ${WHEN_HEADINGS[when]}:`] : []),
        `${`${index + 1}.`.padStart(4)} ${first.trimStart()}`,
        ...rest,
        ...commands.map((command) => `       ${look.paint('cyan', oneLine(command))}`),
      ];
    }),
  ];
}
