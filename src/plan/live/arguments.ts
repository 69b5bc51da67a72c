// The arguments of the user's plan, less any that would save something or plan another state than the one examined.
import type { Environment } from '../../support/environment';
import { DoctorError } from '../../support/errors';
import { valuesOfFlag, wordsIn } from '../../terraform/init-arguments';
import type { LivePlanOptions } from './options';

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

type Variables = Pick<LivePlanOptions, 'var' | 'varFile'>;

/** With those after `--`, which the rules need too, and so do the commands that the report suggests. */
export const allVariables = ({ args = [], ...given }: Variables & Pick<LivePlanOptions, 'args'>): Variables => ({
  var: [...(given.var ?? []), ...valuesOfFlag(args, 'var').filter((assignment) => assignment.includes('='))],
  varFile: [...(given.varFile ?? []), ...valuesOfFlag(args, 'var-file')],
});

/** For the suggested commands, which name the variables themselves and never print their values. */
export const withoutVariables = (words: readonly string[]): string[] => without(['var', 'var-file'], words);

/** For a Terragrunt unit's `extra_arguments`, which the user cannot leave out for one run. */
export const withoutOut = (words: readonly string[]): string[] => without(['out'], words);

function without(flags: readonly string[], words: readonly string[]): string[] {
  const takesNext = (word = ''): boolean => flags.includes(flagOf(word)) && !word.includes('=');
  return words.filter((word, index) => !flags.includes(flagOf(word)) && !takesNext(words[index - 1]));
}
