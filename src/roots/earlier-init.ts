// Terraform goes on using the settings that `init` recorded, and stops once the backend block has changed.
import { isDeepStrictEqual } from 'node:util';
import { DoctorError } from '../support/errors';
import { isObject, type Json, type JsonObject } from '../support/json';
import { listOf } from '../support/words';
import { backendHash } from '../terraform/backend-hash';
import type { InitialisedBackend } from '../terraform/root-layout';

/** These settings have defaults, so they say where the state is even when they are left out. */
const DEFAULTED_PLACES: Readonly<Record<string, readonly string[]>> = {
  local: ['path', 'workspace_dir'],
  s3: ['workspace_key_prefix'],
  gcs: ['prefix'],
  pg: ['schema_name', 'table_name'],
  kubernetes: ['namespace'],
};
const PLACE =
  /^(path|workspace_dir|bucket|key|prefix|workspace_key_prefix|address|storage_account_name|container_name|hostname|organization|workspaces|endpoints?|storage_custom_endpoint|conn_str|schema_name|table_name|namespace|secret_suffix)$/;

export interface CurrentBackend {
  readonly type: string;
  /** The block's settings that could be evaluated, and the names of the others. */
  readonly block: JsonObject;
  readonly unknown: readonly string[];
  /** What the environment would add to the next `init`. */
  readonly added: JsonObject;
}

/** Throws if the configuration now names another state. */
export function settingsAfterInit(root: string, earlier: InitialisedBackend, current: CurrentBackend): JsonObject {
  const { type, block, unknown, added } = current;
  const next = 'Run `init` there to settle where the state is, or pass --init to go by the configuration.';
  if (earlier.type !== type) {
    throw new DoctorError(
      `${root} was initialised for the ${earlier.type} backend, which its configuration does not name. ${next}`,
    );
  }
  const saved = earlier.settings;
  const isBlockUnchanged = backendHash(type, block, saved) === earlier.hash;
  const wanted = isBlockUnchanged ? added : { ...block, ...added };
  const removed = isBlockUnchanged || unknown.length > 0 ? [] : (DEFAULTED_PLACES[type] ?? []);
  const differing = [...new Set([...Object.keys(wanted), ...removed])].filter(
    (name) => PLACE.test(name) && !isDeepStrictEqual(comparable(wanted[name]), comparable(saved[name])),
  );
  if (differing.length > 0) {
    const names = listOf(differing.map((name) => `"${name}"`));
    const hint = 'If that `init` was given variables, give the same ones with --var or --var-file.';
    throw new DoctorError(
      `${root} was initialised for another state than it now names: ${names} changed. ${next} ${hint}`,
    );
  }
  return isBlockUnchanged ? saved : { ...saved, ...wanted };
}

/** `init` records every setting, converted to its type. */
function comparable(value: Json | undefined): unknown {
  if (Array.isArray(value)) return isObject(value[0]) ? comparable(value[0]) : value.map(String).sort();
  if (!isObject(value)) return value === null || value === undefined ? undefined : String(value);
  const entries = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(entries.map(([name, member]) => [name, comparable(member)]));
}
