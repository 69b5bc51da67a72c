// Finds a host's token, and any override of its services, where Terraform and OpenTofu look for them.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { valueOfAttribute } from '../../evidence/configuration/evaluate';
import type { ConfigValue } from '../../evidence/configuration/model';
import { attributeOf, blocksOf, type ModuleFile, parseFiles } from '../../evidence/configuration/module-files';
import { scopeOf } from '../../evidence/configuration/scope';
import { namesIn, readSource } from '../../evidence/configuration/sources';
import type { BackendContext } from '../direct/backend';
import { NotDirect, SignInFailed } from '../direct/errors';

export interface HostSettings {
  readonly token: string;
  /** Set by a `host` block, which takes the place of discovery. */
  readonly services: ConfigValue | undefined;
}

/** In the form in which two spellings of one host are equal. Undefined for what is not a host. */
export const comparableHost = (name: string): string | undefined =>
  /^[^/?#@\\]+$/.test(name) && URL.canParse(`https://${name}`) ? new URL(`https://${name}`).host : undefined;

export async function hostSettings(context: BackendContext, host: string): Promise<HostSettings> {
  const { settings, env, root, program } = context;
  const files = await readConfiguration(context);
  const configured = (type: string, name: string): ConfigValue | undefined => {
    const block = blocksOf(files, type, 1).findLast(({ labels }) => comparableHost(labels[0] ?? '') === host);
    const attribute = block && attributeOf(block, name);
    return attribute && valueOfAttribute(attribute, scopeOf(root, root, []));
  };
  const variable = Object.keys(env).findLast((name) => name.startsWith('TF_TOKEN_') && hostOfVariable(name) === host);
  const token = settings.text('token') || (variable ? env[variable] : configured('credentials', 'token'));
  if (typeof token === 'string' && token) return { token, services: configured('host', 'services') };
  if (blocksOf(files, 'credentials_helper', 1).length > 0)
    throw new NotDirect('its token comes from a credentials helper');
  const ownVariable = `TF_TOKEN_${host.replaceAll('-', '__').replaceAll('.', '_')}`;
  throw new SignInFailed(`there is no token for ${host}. Run \`${program} login ${host}\`, or set ${ownVariable}.`);
}

const hostOfVariable = (name: string): string | undefined =>
  comparableHost(name.slice('TF_TOKEN_'.length).replaceAll('__', '-').replaceAll('_', '.'));

async function readConfiguration(context: BackendContext): Promise<ModuleFile[]> {
  const sources = configurationFiles(context)
    .filter((file) => existsSync(file))
    .map((file) => readSource(dirname(file), basename(file)))
    .filter(({ text, failure }) => failure || /credentials|host/.test(text))
    // These files are JSON if they look like it, whatever their names.
    .map((source) => ({ ...source, isJson: source.text.trimStart().startsWith('{') }));
  const files = await parseFiles(sources);
  // They may use an older HCL, which allows more than our reader does.
  const faulty = files.find(({ problem }) => problem);
  if (faulty) throw new NotDirect(`the CLI configuration ${faulty.source.file} could not be read`);
  return files;
}

/** A later file outranks an earlier one. */
function configurationFiles({ env, root, program }: BackendContext): string[] {
  const named = env.TF_CLI_CONFIG_FILE || env.TERRAFORM_CONFIG;
  if (named) return [resolve(root, named)];
  const isWindows = process.platform === 'win32';
  const home = (isWindows ? env.APPDATA : env.HOME) || homedir();
  const mainFileOf = (name: string): string => join(home, isWindows ? `${name}.rc` : `.${name}rc`);
  const mainFiles = [mainFileOf('terraform')];
  const folders = [join(home, isWindows ? 'terraform.d' : '.terraform.d')];
  if (program === 'tofu') mainFiles.unshift(mainFileOf('tofu'));
  if (program === 'tofu' && env.XDG_CONFIG_HOME && !isWindows) {
    mainFiles.push(join(env.XDG_CONFIG_HOME, 'opentofu', 'tofurc'));
    folders.push(join(env.XDG_CONFIG_HOME, 'opentofu'));
  }
  const firstThatExists = (paths: string[]): string[] => paths.filter((path) => existsSync(path)).slice(0, 1);
  const filesIn = (folder: string): string[] =>
    namesIn(folder).flatMap((name) => (/\.tfrc(\.json)?$/.test(name) ? join(folder, name) : []));
  return [...firstThatExists(mainFiles), ...firstThatExists(folders).flatMap(filesIn)];
}
