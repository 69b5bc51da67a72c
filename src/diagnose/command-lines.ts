// The commands of a root's steps, ready to paste in the directory where tfdoctor was run.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { LockedProvider } from '../evidence/evidence';
import type { Target } from '../roots/target';
import type { Store } from '../store/store';
import { isBackendSetting } from '../support/credentials';
import { shellWord } from '../support/quote';
import { variableNameOf } from '../terraform/assignment';
import { OPENTOFU_REGISTRY } from '../terraform/provider-address';
import { under } from '../terraform/root-layout';

/** The options that a later command needs to reach and judge the same state. */
export interface CarriedOptions {
  readonly root?: string;
  readonly binary?: string;
  readonly init?: boolean;
  readonly backendConfig?: readonly string[];
  readonly allowNewWorkspace?: boolean;
  readonly var?: readonly string[];
  readonly varFile?: readonly string[];
  /** The variables of the root module, where they are known. Terraform refuses a value for any other. */
  readonly declared?: readonly string[];
  /** What the user passed on to `terraform plan`, without the variables. */
  readonly planArgs?: readonly string[];
  readonly config?: string | false;
  readonly rules?: readonly string[];
  readonly plan?: string;
  readonly inventories?: readonly string[];
  readonly terraformVersion?: string;
  readonly pluginDirs?: readonly string[];
  readonly via?: readonly string[];
}

export interface CommandLines {
  /** Undefined for a state from standard input. */
  tfdoctor(command: string, ...args: string[]): string | undefined;
  /** The root's own CLI. Undefined if the target is not a root module. */
  terraform(command: 'init' | 'plan', ...args: string[]): string | undefined;
}

const asArgument = (path: string): string => (path.startsWith('-') ? `./${path}` : path);

/** The backend settings that only say where a state is. Any other may be a credential. */
const LOCATING_SETTING =
  /^(bucket|key|prefix|path|region|workspace_(dir|key_prefix)|dynamodb_table|(container|storage_account|resource_group|schema)_name)=/;

/**
 * NAME=VALUE without its value, which may be a secret. Leaving it out altogether could lead to another state,
 * so the shell refuses the command until the variable is set.
 */
function fromShellVariable(prefix: string, assignment: string): string {
  const name = variableNameOf(assignment);
  return `${shellWord(`${name}=`)}"\${${prefix}${name.trim().replace(/\W/g, '_')}:?}"`;
}

const settingWord = (setting: string): string =>
  setting.includes('=') && !LOCATING_SETTING.test(setting)
    ? fromShellVariable('TF_BACKEND_', setting)
    : shellWord(setting);

const wordsOf = (values: string | false | readonly string[] | undefined): string[] =>
  [values || []].flat().map(shellWord);

/** Where there is a choice, even "default" is named: whoever pastes the command may have selected another. */
const workspaceOf = ({ workspace, otherWorkspaces }: Store, isOneOfSeveral = false): string | undefined =>
  workspace !== 'default' || isOneOfSeveral || otherWorkspaces?.length ? workspace : undefined;

const variableWords = (assignments: readonly string[] = []): string[] =>
  assignments.map((assignment) => fromShellVariable('TF_VAR_', assignment));

/** The options that make another tfdoctor command reach the same state, quoted for the shell. */
export function carriedFlags(store: Store, options: CarriedOptions, isOneOfSeveral = false): string[] {
  return [
    ...Object.entries({
      '--workspace': wordsOf(workspaceOf(store, isOneOfSeveral)),
      '--root': wordsOf(options.root),
      '--binary': wordsOf(options.binary),
      '--backend-config': (options.backendConfig ?? []).map(settingWord),
      '--var-file': wordsOf(options.varFile),
      '--var': variableWords(options.var),
      '--config': wordsOf(options.config),
      '--rules': wordsOf(options.rules),
      '--plan': wordsOf(options.plan),
      '--inventory': wordsOf(options.inventories),
      '--terraform-version': wordsOf(options.terraformVersion),
      '--plugin-dir': wordsOf(options.pluginDirs),
    }).flatMap(([flag, words]) => words.flatMap((word) => [flag, word])),
    ...(options.init ? ['--init'] : []),
    ...(options.allowNewWorkspace ? ['--allow-new-workspace'] : []),
  ];
}

export function commandLinesFor(
  { root, store, isOneOfSeveral }: Target,
  lockFile: readonly LockedProvider[] | undefined,
  options: CarriedOptions,
): CommandLines {
  const workspace = workspaceOf(store, isOneOfSeveral);
  // Anything else was ignored, and may be a mistyped credential.
  const backendConfig = (options.backendConfig ?? []).filter(
    (argument) => isBackendSetting(argument) || existsSync(under(root.folder, argument)),
  );
  const carried = carriedFlags(store, { ...options, backendConfig }, isOneOfSeveral);
  const { declared, planArgs = [] } = options;
  const ownVariables = options.var?.filter((one) => declared?.includes(variableNameOf(one)) ?? true);
  const variableFlags = [
    ...wordsOf(options.varFile).map((word) => `-var-file=${word}`),
    ...variableWords(ownVariables).map((word) => `-var=${word}`),
  ];
  // The folder may have been initialised for another state. Without -reconfigure, init then stops or offers to migrate.
  const backendFlags = backendConfig.map((setting) => `-backend-config=${settingWord(setting)}`);
  if (backendFlags.length > 0) backendFlags.unshift('-reconfigure');
  // A patch that came from --via is offered again only with it.
  const viaFor = (command: string, args: string[]): string[] =>
    command === 'fix' && !args.includes('--via') ? (options.via ?? []).flatMap((release) => ['--via', release]) : [];
  const lines: CommandLines = {
    tfdoctor: (command, ...args) =>
      root.kind === 'input'
        ? undefined
        : [
            ...wordsOf(['tfdoctor', command, asArgument(root.path), ...args, ...viaFor(command, args)]),
            ...carried,
            ...(command === 'plan' && planArgs.length > 0 ? ['--', ...wordsOf(planArgs)] : []),
          ].join(' '),
    terraform(command, ...args) {
      if (root.kind !== 'root') return undefined;
      const selection = command === 'plan' && workspace ? [`TF_WORKSPACE=${shellWord(workspace)}`] : [];
      const program = programIn(root.folder, lockFile, options.binary);
      // OpenTofu's backend and encryption settings may use variables, so its init needs them too.
      const isTofu = /tofu/i.test(basename(program[0] as string));
      const flags =
        command === 'plan'
          ? [...variableFlags, ...wordsOf(planArgs)]
          : [...backendFlags, ...(isTofu ? variableFlags : [])];
      const line = [...selection, ...wordsOf([...program, command, ...args]), ...flags].join(' ');
      // A plan takes no backend settings, and would read whichever state the last init chose.
      return command === 'plan' && backendFlags.length > 0 ? `${lines.terraform('init')} && ${line}` : line;
    },
  };
  return lines;
}

/** The `restore` that reaches the same state and its backups. It has none of the options that judge a state. */
export function undoCommand(target: Target, options: CarriedOptions & { backupDir?: string }): string | undefined {
  const { root, binary, init, backendConfig, varFile, config, backupDir } = options;
  const commands = commandLinesFor(target, [], {
    root,
    binary,
    init,
    backendConfig,
    var: options.var,
    varFile,
    config,
  });
  return commands.tfdoctor('restore', ...(backupDir ? ['--backup-dir', backupDir] : []));
}

function programIn(folder: string, lockFile: readonly LockedProvider[] = [], binary: string | undefined): string[] {
  if (['terragrunt.hcl', 'terragrunt.hcl.json'].some((name) => existsSync(join(folder, name)))) {
    return ['terragrunt', 'run', '--working-dir', asArgument(folder), '--'];
  }
  const program =
    binary ?? (lockFile.some(({ provider }) => provider.host === OPENTOFU_REGISTRY) ? 'tofu' : 'terraform');
  return folder === '.' ? [program] : [program, `-chdir=${folder}`];
}
