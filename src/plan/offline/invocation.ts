// How Terraform is run in the private copy: with the user's variables, and with nothing else of theirs.
import { join, resolve } from 'node:path';
import { namedBlocks } from '../../evidence/configuration/module-files';
import type { Environment } from '../../support/environment';
import { readBytes } from '../../support/text';
import type { PrivateCopy } from '../copy/private-copy';

/** Version managers need theirs to find the CLI, and `pathexpand` needs the home directory. */
const KEPT =
  /^(TF_VAR_|(TFENV|TOFUENV|TENV|ASDF)_(?!.*TOKEN)|MISE_\w*(DIR|VERSION)$|(PATH|Path|HOME|USERPROFILE|SystemRoot|TMPDIR|TEMP|TMP|XDG_DATA_HOME)$)/;
const DISCARD_PORT = 'http://127.0.0.1:9';

export interface VariableOptions {
  readonly var?: readonly string[];
  readonly varFile?: readonly string[];
}

export function environmentFor({ overlay, workspace, variables }: PrivateCopy, env: Environment): Environment {
  // With a CLI configuration of our own, Terraform reads neither the user's nor their stored tokens.
  const configuration = join(overlay.base, 'empty.tfrc');
  overlay.write(configuration, '');
  return {
    ...variables,
    ...Object.fromEntries(Object.entries(env).filter(([name]) => KEPT.test(name))),
    TF_CLI_CONFIG_FILE: configuration,
    TF_WORKSPACE: workspace,
    TF_IN_AUTOMATION: '1',
    CHECKPOINT_DISABLE: '1',
    HTTP_PROXY: DISCARD_PORT,
    HTTPS_PROXY: DISCARD_PORT,
  };
}

export const variableNameOf = (assignment: string): string => assignment.split('=', 1)[0] as string;

/** One command may cover many roots, so a value is passed only to those that declare its variable. */
export function variableArguments(
  { modules, variableArguments: own = [] }: PrivateCopy,
  root: string,
  options: VariableOptions,
): string[] {
  const declared = namedBlocks(modules[0]?.files ?? [], 'variable', 1);
  const files = (options.varFile ?? []).map((file) => resolve(root, file));
  for (const file of files) readBytes(file);
  const values = (options.var ?? []).filter((assignment) => declared.has(variableNameOf(assignment)));
  return [...own, ...files.map((file) => `-var-file=${file}`), ...values.map((assignment) => `-var=${assignment}`)];
}
