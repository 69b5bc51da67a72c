// What `init` and `workspace select` have left in a root.
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Environment } from '../support/environment';
import { DoctorError } from '../support/errors';
import { isObject, type JsonObject, parseJson, stringAt, valueAt } from '../support/json';
import { readText } from '../support/text';

export const under = (root: string, path: string): string => (isAbsolute(path) ? path : join(root, path));

export const dataFolder = (root: string, env: Environment): string => under(root, env.TF_DATA_DIR || '.terraform');

export interface InitialisedBackend {
  readonly file: string;
  readonly type: string;
  /** May hold credentials. */
  readonly settings: JsonObject;
}

export function initialisedBackend(dataDirectory: string): InitialisedBackend | undefined {
  const file = join(dataDirectory, 'terraform.tfstate');
  if (!existsSync(file)) return undefined;
  const stub = parseJson(readText(file));
  if (!stub) throw new DoctorError(`${file} is damaged. Run \`terraform init -reconfigure\`.`);
  const [type, settings] = [stringAt(stub, 'backend', 'type'), valueAt(stub, 'backend', 'config')];
  return type ? { file, type, settings: isObject(settings) ? settings : {} } : undefined;
}

/** Undefined if none has been chosen. */
export function selectedWorkspace(root: string, env: Environment): string | undefined {
  const file = join(dataFolder(root, env), 'environment');
  return env.TF_WORKSPACE || (existsSync(file) && readText(file).trim()) || undefined;
}
