// The shared files of AWS, found where Terraform finds them. The SDK by itself would look in `process.env`.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { BackendContext } from '../direct/backend';
import { loadSharedConfigFiles } from './sdk';

export type Profile = Readonly<Record<string, string | undefined>>;

export interface SharedFiles {
  readonly config: readonly string[];
  readonly credentials: readonly string[];
}

export interface Profiles {
  readonly files: SharedFiles;
  /** The profile that the backend or the environment names. */
  readonly chosen: string | undefined;
  /** Also gives the other kinds of section, by names such as `services.local`. */
  section(name: string): Profile | undefined;
}

export async function loadProfiles(context: BackendContext): Promise<Profiles> {
  const { settings, env } = context;
  const listed = (...candidates: (string | undefined)[]) => candidates.filter(Boolean).slice(0, 1) as string[];
  const credentials =
    settings.list('shared_credentials_files') ??
    listed(env.AWS_SHARED_CREDENTIALS_FILE, settings.text('shared_credentials_file'), '~/.aws/credentials');
  const config =
    settings.list('shared_config_files') ?? listed(env.AWS_SHARED_CONFIG_FILE, env.AWS_CONFIG_FILE, '~/.aws/config');
  const paths = (files: string[]): string[] => files.map((file) => pathOf(file, context));
  const files = { config: paths(config), credentials: paths(credentials) };
  const sections = await context.once(['aws files', files], () => readSections(files));
  const chosen = settings.text('profile', 'AWS_PROFILE', 'AWS_DEFAULT_PROFILE');
  return { files, chosen, section: (name) => sections.get(name) };
}

/** Terraform expands `~` and environment variables in the paths of this backend. */
export function pathOf(file: string, { env, root }: Pick<BackendContext, 'env' | 'root'>): string {
  const expanded = file.replace(/\$(?:(\w+)|\{(\w+)\})/g, (_, plain, braced) => env[plain ?? braced] ?? '');
  const home = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
  return /^~([\\/]|$)/.test(expanded) ? join(home, expanded.slice(1)) : resolve(root, expanded);
}

/** A later file outranks an earlier one, and a credentials file outranks every config file. */
async function readSections(files: SharedFiles): Promise<Map<string, Profile>> {
  const load = (file: string) => loadSharedConfigFiles({ filepath: file, configFilepath: file, ignoreCache: true });
  const parsed = await Promise.all([
    ...files.config.map(async (file) => (await load(file)).configFile),
    ...files.credentials.map(async (file) => (await load(file)).credentialsFile),
  ]);
  const sections = new Map<string, Profile>();
  for (const [name, values] of parsed.flatMap((file) => Object.entries(file))) {
    // A session token belongs to the keys beside it.
    const earlier = { ...sections.get(name), ...(values.aws_access_key_id && { aws_session_token: undefined }) };
    sections.set(name, { ...earlier, ...values });
  }
  return sections;
}
