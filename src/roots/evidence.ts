import { openConfiguration } from '../evidence/configuration/files';
import type { ConfigurationFiles } from '../evidence/configuration/model';
import type { Evidence } from '../evidence/evidence';
import { readInventory } from '../evidence/inventory';
import { readLockFile } from '../evidence/lock-file';
import { readPlan } from '../evidence/plan';
import { openRootFiles } from '../evidence/root-files';
import { erroredStateOf } from '../store/errored-state';
import type { Store } from '../store/store';
import { DoctorError } from '../support/errors';
import { parseVersion } from '../terraform/version';

export interface EvidenceOptions {
  /** A file holding the output of `terraform show -json PLAN`. */
  readonly plan?: string;
  /** Files that list what exists live. */
  readonly inventories?: readonly string[];
  /** The Terraform or OpenTofu version that will read the state. */
  readonly terraformVersion?: string;
}

export type SharedEvidence = Pick<Evidence, 'plan' | 'inventories' | 'terraformVersion'>;

/** What the user named, read once for all targets. */
export function readSharedEvidence({ plan, inventories = [], terraformVersion }: EvidenceOptions): SharedEvidence {
  const version = terraformVersion === undefined ? undefined : parseVersion(terraformVersion);
  if (terraformVersion !== undefined && !version)
    throw new DoctorError(`"${terraformVersion}" is not a version, such as 1.5.7.`);
  return {
    plan: plan ? readPlan(plan) : undefined,
    inventories: inventories.map(readInventory),
    terraformVersion: version,
  };
}

export async function gatherEvidence(
  root: string,
  shared: SharedEvidence,
  store?: Store,
  files = openConfiguration(root),
): Promise<{ root: string; evidence: Evidence; files: ConfigurationFiles }> {
  const lockFile = readLockFile(root);
  const pins = await (await openRootFiles(root, files)).pins(lockFile);
  const erroredState = erroredStateOf(root, store);
  return { root, evidence: { ...shared, lockFile, pins, configuration: undefined, erroredState }, files };
}
