import { split } from 'shlex';
import type { Environment } from '../support/environment';
import { DoctorError } from '../support/errors';

/** The words of a variable such as TF_CLI_ARGS. */
export function wordsIn(name: string, env: Environment): string[] {
  try {
    return split(env[name] ?? '');
  } catch {
    throw new DoctorError(`${name} has a quote that is never closed.`);
  }
}

/** The words that the environment adds to `init`, in the order in which Terraform reads them. */
export const addedToInit = (env: Environment): string[] =>
  ['TF_CLI_ARGS_init', 'TF_CLI_ARGS'].flatMap((name) => wordsIn(name, env));

/** The values of one flag, written as `-flag=value` or `-flag value`, with one dash or two. */
export const valuesOfFlag = (words: readonly string[], flag: string): string[] =>
  words.flatMap((word, index) => {
    const [name = '', value = words[index + 1]] = word.split(/=(.*)/s);
    return name.replace(/^--/, '-') === `-${flag}` && value !== undefined ? value : [];
  });
