// Notes that no rule can give, because they need more than one state's bytes.
import type { RuleInfo } from '../rules/rule';
import { describeLock, type LockHolder } from '../store/lock-holder';
import type { Finding } from './report';
import type { TracedFinding } from './traced-finding';

/** Longer than nearly any apply. */
const OLD_LOCK_HOURS = 3;

const HELD_LOCK: RuleInfo = {
  id: 'core/lock-held-for-hours',
  kind: 'core',
  title: 'The state has been locked for hours',
  providers: [],
  effect: 'error',
  message: `The lock is more than ${OLD_LOCK_HOURS} hours old. Every plan and apply waits for it, or gives up.`,
  advice: 'Ask its holder. If that run is gone, clear the lock with `terraform force-unlock`.',
  evidence: { basis: 'reproduced', note: 'A lock outlives a run that was killed, and blocks later runs.', links: [] },
};

const SHARED_OBJECT: RuleInfo = {
  id: 'core/object-in-two-states',
  kind: 'core',
  title: 'Two states manage one cloud object',
  providers: [],
  effect: 'loss',
  message: "Both hold the same unique id. Each apply can undo the other's changes, and either can destroy the object.",
  advice: 'Keep it in one root. In the other, forget it with a `removed` block that has `destroy = false`.',
  evidence: { basis: 'source', note: 'Terraform knows one state at a time, so it cannot notice this.', links: [] },
};

export const ESTATE_RULES: readonly RuleInfo[] = [HELD_LOCK, SHARED_OBJECT];

const noteOf = ({ id, title, message, advice }: RuleInfo, address: string, detail: string): Finding => ({
  rule: id,
  title,
  severity: 'info',
  address,
  path: [],
  detail,
  message,
  advice,
  fix: null,
});

export function lockNotes(holder: LockHolder | undefined): TracedFinding[] {
  const taken = Date.parse(holder?.created ?? '');
  // Go's zero time, which a backend sends when it does not know, is before 1970.
  if (!holder || !(taken > 0 && Date.now() - taken > OLD_LOCK_HOURS * 3_600_000)) return [];
  const finding = noteOf(HELD_LOCK, '', `it ${describeLock(holder)}`);
  return [
    { finding, rule: HELD_LOCK, draft: {}, subject: undefined, provider: undefined, ranges: [], patch: undefined },
  ];
}

export const sharedObjectNote = (address: string, elsewhere: string): Finding =>
  noteOf(SHARED_OBJECT, address, `also ${elsewhere}`);
