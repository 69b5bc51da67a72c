// The commands of a root's steps, ready to paste in the directory where tfdoctor was run.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { LockedProvider } from '../evidence/evidence';
import type { Target } from '../roots/target';
import { shellWord } from '../support/quote';
import { OPENTOFU_REGISTRY } from '../terraform/provider-address';

/** The options that a later command needs to reach and judge the same state. */
export interface CarriedOptions {
  readonly root?: string;
  readonly binary?: string;
  readonly init?: boolean;
  readonly backendConfig?: readonly string[];
  readonly varFile?: readonly string[];
  readonly config?: string | false;
  readonly rules?: readonly string[];
  readonly plan?: string;
  readonly inventories?: readonly string[];
  readonly terraformVersion?: string;
  readonly pluginDirs?: readonly string[];
}

export interface CommandLines {
  /** Undefined for a state from standard input. */
  tfdoctor(command: string, ...args: string[]): string | undefined;
  /** The root's own CLI. Undefined if the target is not a root module. */
  terraform(command: 'init' | 'plan', ...args: string[]): string | undefined;
}

const line = (words: readonly string[]): string => words.map(shellWord).join(' ');

const asArgument = (path: string): string => (path.startsWith('-') ? `./${path}` : path);

export function commandLinesFor(
  { root, store }: Target,
  lockFile: readonly LockedProvider[] | undefined,
  options: CarriedOptions,
): CommandLines {
  const workspace = store.workspace === 'default' && !store.otherWorkspaces?.length ? undefined : store.workspace;
  // A setting given as KEY=VALUE may be a credential, so only files are repeated.
  const settingFiles = options.backendConfig?.filter((setting) => !setting.includes('=')) ?? [];
  const carried = Object.entries({
    '--workspace': workspace,
    '--root': options.root,
    '--binary': options.binary,
    '--backend-config': settingFiles,
    '--var-file': options.varFile,
    '--config': options.config,
    '--rules': options.rules,
    '--plan': options.plan,
    '--inventory': options.inventories,
    '--terraform-version': options.terraformVersion,
    '--plugin-dir': options.pluginDirs,
  }).flatMap(([flag, values]) => [values || []].flat().flatMap((value) => [flag, value]));
  return {
    tfdoctor: (command, ...args) =>
      root.kind === 'input'
        ? undefined
        : line(['tfdoctor', command, asArgument(root.path), ...args, ...carried, ...(options.init ? ['--init'] : [])]),
    terraform(command, ...args) {
      if (root.kind !== 'root') return undefined;
      const files =
        command === 'init'
          ? settingFiles.map((file) => `-backend-config=${file}`)
          : (options.varFile ?? []).map((file) => `-var-file=${file}`);
      const selection = command === 'plan' && workspace ? `TF_WORKSPACE=${shellWord(workspace)} ` : '';
      return selection + line([...programIn(root.folder, lockFile, options.binary), command, ...args, ...files]);
    },
  };
}

function programIn(folder: string, lockFile: readonly LockedProvider[] = [], binary: string | undefined): string[] {
  if (['terragrunt.hcl', 'terragrunt.hcl.json'].some((name) => existsSync(join(folder, name)))) {
    return ['terragrunt', 'run', '--working-dir', asArgument(folder), '--'];
  }
  const program =
    binary ?? (lockFile.some(({ provider }) => provider.host === OPENTOFU_REGISTRY) ? 'tofu' : 'terraform');
  return folder === '.' ? [program] : [program, `-chdir=${folder}`];
}
