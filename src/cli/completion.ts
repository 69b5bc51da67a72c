// Completion scripts, made from the commands' own definitions.
import { Argument, type Command, type Option } from 'commander';
import { shellWord } from '../support/quote';
import { print } from './console';
import { withExamples } from './examples';

const SCRIPTS = { bash: bashScript, zsh: zshScript };

export function defineCompletion(command: Command): void {
  withExamples(command, ['source <(tfdoctor completion bash)', 'source <(tfdoctor completion zsh)   # after compinit'])
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) => print(SCRIPTS[shell](command.parent?.commands ?? [])));
}

const optionsOf = ({ options }: Command): Option[] => options.filter(({ hidden, long }) => !hidden && long);

function bashScript(commands: readonly Command[]): string {
  const words = (list: readonly (string | undefined)[]): string => shellWord(list.join(' '));
  const cases = commands.flatMap((command) => [
    ...optionsOf(command).flatMap(({ long, argChoices }) =>
      argChoices ? `    ${command.name()}:${long}:*) words=${words(argChoices)} ;;` : [],
    ),
    `    ${command.name()}:*:-*) words=${words([...optionsOf(command).map(({ long }) => long), '--help'])} ;;`,
  ]);
  return `_tfdoctor() {
  local word=\${COMP_WORDS[COMP_CWORD]} words=
  case \${COMP_WORDS[1]}:\${COMP_WORDS[COMP_CWORD - 1]}:$word in
${cases.join('\n')}
  esac
  if ((COMP_CWORD == 1)); then words=${words(commands.map((command) => command.name()))}; fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _tfdoctor tfdoctor
`;
}

function zshScript(commands: readonly Command[]): string {
  const specOf = ({ long, description, required, argChoices }: Option): string => {
    const value = required ? `:value:${argChoices ? `(${argChoices.join(' ')})` : '_files'}` : '';
    return shellWord(`*${long}[${description.replace(/[[\]:\\]/g, '\\$&')}]${value}`);
  };
  const cases = commands.map(
    (command) => `    ${command.name()}) _arguments ${optionsOf(command).map(specOf).join(' ')} '*:file:_files' ;;`,
  );
  return `_tfdoctor() {
  if ((CURRENT == 2)); then
    local -a commands=(${commands.map((command) => shellWord(`${command.name()}:${command.description()}`)).join(' ')})
    _describe command commands
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
${cases.join('\n')}
  esac
}
compdef _tfdoctor tfdoctor
`;
}
