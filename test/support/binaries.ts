// Real programs from conda-forge, installed on first use and kept between runs.
import { execFileSync } from 'node:child_process';
import { existsSync, linkSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';

const CACHE = process.env.TFDOCTOR_BINARIES ?? join(tmpdir(), 'tfdoctor-binaries');

/** The directory that a package is installed in. */
export const install = (name: string, version: string): string =>
  installAt(join(CACHE, `${name}-${version}`), [`${name}==${version}`]);

export const installForWindows = (name: string, version: string): string =>
  installAt(join(CACHE, `windows-${name}-${version}`), ['--platform', 'win-64', `${name}=${version}`]);

function installAt(prefix: string, wanted: string[]): string {
  const records = join(prefix, 'conda-meta');
  if (!existsSync(records) || readdirSync(records).length < 2) {
    execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', '--no-deps', ...wanted]);
  }
  return prefix;
}

export const terraform = (version = '1.15.5'): string => join(install('terraform', version), 'bin/terraform');
export const tofu = (): string => join(install('opentofu', '1.11.5'), 'bin/tofu');

export function providerBinary(type: string, version: string): string {
  const name = `terraform-provider-${type}`;
  const prefix = install(name, version);
  const files = readdirSync(prefix, { recursive: true, encoding: 'utf8' }).map((file) => join(prefix, file));
  const binary = files.find((file) => basename(file).startsWith(name) && statSync(file).size > 1e6);
  if (!binary) throw new Error(`${prefix} holds no provider`);
  return binary;
}

/** A filesystem mirror with these `namespace/type@version`, under both public registries' names. */
export function mirror(...providers: string[]): string {
  const folder = join(CACHE, 'mirrors', providers.join('+').replaceAll('/', '-') || 'empty');
  mkdirSync(folder, { recursive: true });
  for (const provider of providers) {
    const [, source = '', type = '', version = ''] = /^(.+\/(.+))@(.+)$/.exec(provider) ?? [];
    for (const host of ['registry.terraform.io', 'registry.opentofu.org']) {
      const platform = `${process.platform}_${process.arch === 'x64' ? 'amd64' : process.arch}`;
      const file = join(folder, host, source, version, platform, `terraform-provider-${type}_v${version}`);
      mkdirSync(dirname(file), { recursive: true });
      if (!existsSync(file)) linkSync(providerBinary(type, version), file);
    }
  }
  return folder;
}

/** An environment with both CLIs on the path, which can install these providers and reach no registry or cloud. */
export function offlineEnv(...providers: string[]): Record<string, string> {
  const folder = mirror(...providers);
  writeFileSync(`${folder}.rc`, `provider_installation {\n  filesystem_mirror { path = "${folder}" }\n}\n`);
  return {
    PATH: `${dirname(terraform())}:${dirname(tofu())}:${process.env.PATH}`,
    TF_CLI_CONFIG_FILE: `${folder}.rc`,
    CHECKPOINT_DISABLE: '1',
    GCE_METADATA_HOST: '127.0.0.1:9',
    AWS_EC2_METADATA_DISABLED: 'true',
  };
}
