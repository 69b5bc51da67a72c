import type { Command } from 'commander';
import { check } from '../run/check';
import { type CheckFlags, checkOptions, withCheckFlags } from './flags';
import { emitReport } from './output';

export function defineCheck(command: Command): void {
  withCheckFlags(command).action((targets: string[], flags: CheckFlags) =>
    emitReport(flags, () => check(checkOptions(targets, flags))),
  );
}
