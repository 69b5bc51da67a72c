import type { Depth } from '../diagnose/depth';
import { lockNotes } from '../diagnose/estate-notes';
import type { Report } from '../diagnose/report';
import { failedTarget } from '../report/target-report';
import { closeAll } from '../support/cleanup';
import { assess } from './assess';
import { conclude } from './conclude';
import { openDepths } from './depths';
import { eachRoot } from './each-root';
import { openExaminer } from './examiner';
import { accessOf, type CheckOptions } from './options';
import { openScope } from './scope';
import { SharedObjects } from './shared-objects';

/** Examines each target. Never writes to a state. Throws a DoctorError only for a fault in the options. */
export async function check(options: CheckOptions = {}): Promise<Report> {
  return checkAt(await openDepths(options, accessOf(options).env), options);
}

export async function checkAt(depths: readonly Depth[], options: CheckOptions): Promise<Report> {
  const { concurrency, onProgress, recursive, changedSince, workspace } = options;
  // A search is meant to find everything, so it takes in every workspace.
  const isSearch = (recursive || changedSince !== undefined) && workspace === undefined;
  const access = accessOf({ ...options, allWorkspaces: options.allWorkspaces ?? isSearch });
  const scope = await openScope(options, access.env);
  const examiner = await openExaminer(options, scope.policy.config?.rules ?? [], depths);
  // Objects that two roots manage have nothing to do with a bump, so --changed-since does not look for them.
  const isEstate = changedSince === undefined && (scope.roots.length > 1 || access.allWorkspaces);
  const shared = isEstate ? new SharedObjects() : undefined;
  const closers = examiner.depths.map((depth) => () => depth.close());
  const close = (): string[] => closeAll(closers.splice(0));
  try {
    const targets = await eachRoot({
      roots: scope.roots,
      repositories: scope.repositories,
      access,
      concurrency,
      onProgress,
      failed: failedTarget,
      async work(target) {
        const { store } = target;
        // A role that may read the state need not be allowed to read its lock.
        const [bytes, holder] = await Promise.all([store.read(), store.heldLock?.().catch(() => undefined)]);
        const { examination, reportOn } = await assess(target, bytes, examiner, scope, options);
        shared?.record(target, examination.state);
        return reportOn({ ...examination, findings: examination.findings.concat(lockNotes(holder)) });
      },
    });
    return conclude(shared?.withNotes(targets, scope.policy.config?.ignores) ?? targets, scope, examiner, close());
  } finally {
    close();
  }
}
