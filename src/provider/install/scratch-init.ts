// Runs `init` of the user's own CLI in a scratch root that requires one provider.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { cleanUpOnce } from '../../support/cleanup';
import { attempt, DoctorError } from '../../support/errors';
import { type Provider, programOf } from '../../terraform/provider-address';
import { namesTerragrunt } from '../../terraform/terragrunt-binary';
import { type Completion, type Invocation, UserCli } from '../../terraform/user-cli';
import type { InstallOptions } from './options';

/** These may be relative to the current directory, which is not the scratch root. */
const PATH_VARIABLES = ['TF_CLI_CONFIG_FILE', 'TF_PLUGIN_CACHE_DIR'];

export class ScratchInit {
  readonly cli: UserCli;
  readonly folder: string;
  readonly remove: () => void;

  /** `action` is for errors, as in "cannot `action`". */
  constructor(
    private readonly provider: Provider,
    private readonly action: string,
    parent: string,
    private readonly options: InstallOptions,
  ) {
    this.cli = findCli(provider, action, options);
    this.folder = attempt(`make a directory in ${parent}`, () => {
      mkdirSync(parent, { recursive: true });
      return mkdtempSync(join(parent, 'partial-'));
    });
    this.remove = cleanUpOnce(() => rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 }));
  }

  run(constraint: string, invocation: Partial<Invocation> = {}): Promise<Completion> {
    const { env, pluginDirs = [] } = this.options;
    const wanted = { source: this.provider.address, version: constraint };
    writeFileSync(join(this.folder, 'main.tf.json'), JSON.stringify({ terraform: { required_providers: { wanted } } }));
    const paths = Object.fromEntries(PATH_VARIABLES.flatMap((name) => (env[name] ? [[name, resolve(env[name])]] : [])));
    const args = ['init', '-backend=false', '-no-color', ...pluginDirs.map((dir) => `-plugin-dir=${resolve(dir)}`)];
    return this.cli.run(args, {
      ...invocation,
      cwd: this.folder,
      env: { ...env, ...paths, TF_DATA_DIR: '', TF_WORKSPACE: '', TF_REATTACH_PROVIDERS: '', ...invocation.env },
    });
  }

  /** Makes an empty directory to use instead of the user's plugin cache. */
  makePluginCache(): string {
    const folder = join(this.folder, 'plugins');
    mkdirSync(folder);
    return folder;
  }

  failure({ complaint }: Completion): DoctorError {
    return new DoctorError(`cannot ${this.action}. ${this.cli.name} init says:\n${complaint}`);
  }
}

function findCli(provider: Provider, action: string, { binary, env }: InstallOptions): UserCli {
  const isNamed = binary && !namesTerragrunt({ binary });
  const cli = UserCli.find(isNamed ? [binary] : [programOf(provider.host), 'terraform', 'tofu'], env);
  if (cli) return cli;
  const missing = isNamed ? `${binary} is not installed` : 'neither terraform nor tofu is on the PATH';
  throw new DoctorError(`cannot ${action}: ${missing}. Install it, or pass --plugin-dir.`);
}
