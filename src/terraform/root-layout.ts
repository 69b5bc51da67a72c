// What `init` and `workspace select` have left in a root.
import { lstatSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Environment } from '../support/environment';
import { attempt, codeOf, DoctorError } from '../support/errors';
import { isObject, type JsonObject, parseJson, stringAt, valueAt } from '../support/json';
import { readText } from '../support/text';

export const under = (root: string, path: string): string => (isAbsolute(path) ? path : join(root, path));

export const dataFolder = (root: string, env: Environment): string => under(root, env.TF_DATA_DIR || '.terraform');

/** Unlike `existsSync`, this throws if it cannot tell, as with an unreadable directory or a broken link. */
export const isPresent = (path: string): boolean =>
  attempt(`read ${path}`, () => {
    try {
      lstatSync(path);
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return false;
      throw error;
    }
    return Boolean(statSync(path));
  });

export interface InitialisedBackend {
  readonly file: string;
  readonly type: string;
  /** May hold credentials. */
  readonly settings: JsonObject;
  /** Terraform's hash of the backend block at that time, without the settings from `-backend-config`. */
  readonly hash: unknown;
}

export function initialisedBackend(dataDirectory: string): InitialisedBackend | undefined {
  const file = join(dataDirectory, 'terraform.tfstate');
  if (!isPresent(file)) return undefined;
  const stub = parseJson(readText(file));
  if (!stub) throw new DoctorError(`${file} is damaged. Run \`terraform init -reconfigure\`.`);
  const type = valueAt(stub, 'state_store') ? 'state_store' : stringAt(stub, 'backend', 'type');
  const [settings, hash] = [valueAt(stub, 'backend', 'config'), valueAt(stub, 'backend', 'hash')];
  return type ? { file, type, settings: isObject(settings) ? settings : {}, hash } : undefined;
}

/** Undefined if none has been chosen. */
export function selectedWorkspace(root: string, env: Environment): string | undefined {
  const file = join(dataFolder(root, env), 'environment');
  return env.TF_WORKSPACE || (isPresent(file) && readText(file).trim()) || undefined;
}
