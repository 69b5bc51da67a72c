// The arguments of the user's plan, less any that would save something or plan another state than the one examined.
import type { Environment } from '../../support/environment';
import { DoctorError } from '../../support/errors';
import { wordsIn } from '../../terraform/init-arguments';

const VARIABLES = ['TF_CLI_ARGS_plan', 'TF_CLI_ARGS'];

const WRITES = 'it writes a file, and tfdoctor plan writes none';
const REFUSED = new Map([
  ['out', 'a plan that got past a crash looks healthy and could be applied, so it is never saved'],
  ['generate-config-out', WRITES],
  ['json-into', WRITES],
  ['state-out', WRITES],
  ['state', "tfdoctor examines the root's own state"],
]);

/** `-name`, `--name` and `-name=value` all give `name`. */
const flagOf = (word: string): string => /^--?([^=]+)/.exec(word)?.[1] ?? '';

/** What the environment adds comes first, as it does in Terraform. The environment that is returned adds nothing. */
export function planArguments(given: readonly string[], env: Environment): { args: string[]; env: Environment } {
  const sources = [
    ...VARIABLES.map((name) => ({ name, words: wordsIn(name, env) })),
    { name: "the plan's arguments", words: given },
  ];
  for (const { name, words } of sources) {
    const refused = words.map(flagOf).find((flag) => REFUSED.has(flag));
    if (refused) throw new DoctorError(`remove -${refused} from ${name}: ${REFUSED.get(refused)}.`);
  }
  return {
    // The exit status is ours.
    args: sources.flatMap(({ words }) => words).filter((word) => flagOf(word) !== 'detailed-exitcode'),
    env: { ...env, ...Object.fromEntries(VARIABLES.map((name) => [name, undefined])) },
  };
}

/** For a Terragrunt unit's `extra_arguments`, which the user cannot leave out for one run. */
export function withoutOut(words: readonly string[]): string[] {
  const isValueOfOut = (index: number): boolean => /^--?out$/.test(words[index - 1] ?? '');
  return words.filter((word, index) => flagOf(word) !== 'out' && !isValueOfOut(index));
}
