import type { ErrorObject } from 'ajv';
import { DoctorError } from './errors';
import { formatPath, parseJson } from './json';
import { describeSchemaError, type Validator } from './schema-errors';
import { readText } from './text';

/** Reads a file in one of tfdoctor's JSON formats. `what` names the format in errors, as in "a baseline". */
export function readJsonDocument<T>(file: string, validate: Validator, what: string): T {
  const data = parseJson(readText(file));
  if (data === undefined) throw new DoctorError(`${file} is not ${what}: it is not valid JSON.`);
  if (validate(data)) return data as T;
  const [path, problem] = describeSchemaError(validate.errors?.[0] as ErrorObject);
  throw new DoctorError(`${file} is not ${what}: ${formatPath(path) || 'it'} ${problem}.`);
}
