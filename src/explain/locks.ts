// What a failure to lock says about the holder, and so what to do.
import { describeLock } from '../store/lock-holder';
import type { LoggedError } from './logged-errors';

const IS_HELD =
  /LockInfo:|alreadylocked|LeaseAlreadyPresent|ConditionalCheckFailed|PreconditionFailed|conditionNotMet/i;
/** These locks end with their process, and `force-unlock` cannot clear them. */
const LOCAL_LOCK = /resourcetemporarilyunavailable|anotherprocesshaslocked/;
const POSTGRES_LOCK = /Workspaceisalreadylocked:|alreadylockedforworkspacecreation/;

export function lockStep({ text, squashed }: LoggedError): string | undefined {
  if (/^(Errorreleasing|Failedtounlock)/.test(squashed))
    return 'The lock may still be there. Once no run uses the state, clear it with `terraform force-unlock`.';
  // With these two backends, the "Lock Info" describes the run that was refused, and not the holder.
  if (POSTGRES_LOCK.test(squashed))
    return 'Another run holds the lock, which ends with its database connection. Wait for that run.';
  const workspace = /\(lockID:"(\w[\w-]*\/[\w-]+)"\)/.exec(squashed)?.[1];
  if (workspace) return `The workspace is locked. ${waitOrUnlock(workspace)}`;
  if (!IS_HELD.test(squashed) && !LOCAL_LOCK.test(squashed))
    return "The log shows no holder. Check that the backend can be reached, and that this run's credentials may write the lock.";

  const field = (name: string, value: string): string | undefined =>
    new RegExp(String.raw`^[ \t]*${name}: +(${value})[ \t]*$`, 'm').exec(text)?.[1];
  const id = field('ID', String.raw`\w[\w./-]{0,200}`);
  const since = field('Created', String.raw`\d{4}-[\d-]{5} \d\d:\d\d.{0,60}`)?.slice(0, 16);
  const holder = describeLock({
    who: field('Who', String.raw`[\w.\\ -]{0,100}@[\w.-]{0,100}`),
    operation: field('Operation', String.raw`[\w-]{1,40}`),
  });
  const held = `The state ${holder}${since ? ` since ${since}` : ''}.`;
  if (LOCAL_LOCK.test(squashed)) return `${held} That process is still running, and the lock ends with it.`;
  return id && `${held} ${waitOrUnlock(id)}`;
}

const waitOrUnlock = (id: string): string => `Wait for that run. If it is gone, run \`terraform force-unlock ${id}\`.`;
