import type { Report, TargetReport } from '../diagnose/report';
import type { CheckOptions } from './options';
import { Run } from './run';
import { suppressorFor } from './suppress';
import { reportOn, type Target } from './target-report';

/** Examines each target. Never writes to a state. Throws a DoctorError only for a fault in the options. */
export async function check(options: CheckOptions = {}): Promise<Report> {
  const run = await Run.start(options);
  try {
    return run.report(await run.forEachTarget(checkTarget));
  } finally {
    run.close();
  }
}

async function checkTarget(target: Target): Promise<TargetReport> {
  const { run, store } = target;
  const context = run.contextFor(target);
  const bytes = await store.read();
  const examination = await run.examine(run.parse(bytes, store), context, target.place.root);
  const suppress = await suppressorFor(target, context, examination);
  return reportOn(target, context, examination, { suppress, noState: !bytes });
}
