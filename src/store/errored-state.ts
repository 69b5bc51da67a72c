// After a failed save, Terraform leaves errored.tfstate with the next serial. If we wrote, it could no longer be
// pushed.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { DoctorError } from '../support/errors';
import type { Store } from './store';

export const erroredStateOf = (
  root: string,
  { file: stateFile, cacheFolders = [] }: Partial<Store> = {},
): string | undefined =>
  [root, ...(stateFile ? [dirname(stateFile)] : []), ...cacheFolders]
    .map((folder) => join(folder, 'errored.tfstate'))
    .find((file) => existsSync(file) && resolve(file) !== resolve(stateFile ?? ''));

export function refuseErroredState(erroredState: string | undefined, source: string): void {
  if (!erroredState) return;
  const next = 'Push it with `terraform state push`, or move it away if it is out of date.';
  throw new DoctorError(`${erroredState} holds changes that were never saved, so ${source} is not written. ${next}`);
}
