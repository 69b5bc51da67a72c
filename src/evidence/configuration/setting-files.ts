// Files and arguments that hold only values: `.tfvars` files, and whatever `-backend-config` names.
import { basename, dirname } from 'node:path';
import { isBackendSetting } from '../../support/credentials';
import { DoctorError } from '../../support/errors';
import { isObject, parseJson } from '../../support/json';
import { under } from '../../terraform/root-layout';
import { settingsOf } from './block-settings';
import { valueOfAttribute } from './evaluate';
import { parseExpression } from './expressions';
import { loadGrammar } from './grammar';
import { type ConfigObject, type ConfigValue, UNKNOWN } from './model';
import { type ModuleFile, parseFiles } from './module-files';
import { readSource, type Source } from './sources';

/** In `-backend-config`, Terraform parses these settings as HCL. It takes all others as plain text. */
const STRUCTURED_SETTING =
  /^(assume_role(_with_web_identity)?|endpoints|headers|labels|config_paths|\w+_(account_ids|files|tags|delegates|policy_arns|tag_keys))$/;

const FILE_NAME = /\.(tfbackend|hcl|tfvars|tf|json|conf|config)$/;
const NO_SETTING = 'a backend setting must be NAME=VALUE, or the name of a file that can be read.';

export async function parseSettingFile(source: Source): Promise<ConfigObject> {
  const { file, text, isJson, failure } = source;
  if (failure) throw new DoctorError(`cannot read ${file}: ${failure}`);
  if (isJson) {
    const values = parseJson(text);
    if (!isObject(values)) throw new DoctorError(`${file} does not hold a JSON object.`);
    return Object.fromEntries(Object.entries(values).filter(([name]) => name !== '//'));
  }
  const [{ body, problem }] = (await parseFiles([source])) as [ModuleFile];
  if (problem) throw new DoctorError(`${file}:${problem.location.line} ${problem.problem}.`);
  return settingsOf(body, { root: dirname(file) });
}

/** The grammar must be loaded. */
export const valueOfText = (text: string): ConfigValue =>
  valueOfAttribute({ expression: () => parseExpression(text) }, { root: '.' });

/** Each argument is `NAME=VALUE`, or a file relative to the root. A later one replaces an earlier one. */
export async function parseBackendConfig(root: string, args: readonly string[]): Promise<ConfigObject> {
  let settings: ConfigObject = {};
  for (const argument of args.filter(Boolean)) settings = { ...settings, ...(await parseArgument(root, argument)) };
  return settings;
}

async function parseArgument(root: string, argument: string): Promise<ConfigObject> {
  const [left = '', text] = argument.split(/=(.*)/s);
  if (text === undefined) {
    const file = under(root, argument);
    const source = readSource(dirname(file), basename(file));
    // It may be a credential that has lost its name or its `=`.
    if (source.failure && !FILE_NAME.test(argument)) throw new DoctorError(NO_SETTING);
    return parseSettingFile(source);
  }
  const name = left.trim();
  if (!isBackendSetting(argument)) throw new DoctorError(NO_SETTING);
  if (!STRUCTURED_SETTING.test(name)) return { [name]: text };
  await loadGrammar();
  const value = valueOfText(text);
  if (value === UNKNOWN) throw new DoctorError(`the value given for the backend setting "${name}" is not valid HCL.`);
  return { [name]: value };
}
