import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Cache } from '../../src/provider/install/cache';
import { Installer } from '../../src/provider/install/installer';
import { hashOf, PLATFORM } from '../../src/provider/install/package';
import { Releases } from '../../src/provider/install/releases';
import { parseProvider } from '../../src/terraform/provider-address';
import { parseVersion } from '../../src/terraform/version';
import { folder } from '../support/cli';

const ACME = parseProvider('acme/acme');
const NAME = 'terraform-provider-acme_v1.0.0';
const PACKAGE = `${ACME.address}/1.0.0/${PLATFORM}`;
const HASH = await hashOf(folder({ [NAME]: 'program' }));

/** With a CLI that does not exist, so that a download always fails. */
const installer = (options) =>
  new Installer({
    binary: 'no-such-cli',
    ...options,
    env: { PATH: process.env.PATH, HOME: folder(), ...options?.env },
  });

const contextOf = (root, hashes = [HASH]) => ({
  root,
  evidence: { lockFile: [{ provider: ACME, version: parseVersion('1.0.0'), hashes }] },
});

function track(top) {
  execFileSync('git', ['init', '-q'], { cwd: top });
  execFileSync('git', ['add', '-f', '.'], { cwd: top });
  return top;
}

const rootWithCopy = (data = '.terraform') => folder({ [`${data}/providers/${PACKAGE}/${NAME}`]: 'program' });

test("each root's hashes are checked, and roots that agree share one copy", async () => {
  const one = installer();
  const { binary } = await one.install(ACME, '1.0.0', contextOf(rootWithCopy()));
  expect((await one.install(ACME, '1.0.0', contextOf(folder()))).binary).toBe(binary);
  for (const hashes of [['h1:other'], []])
    await expect(one.install(ACME, '1.0.0', contextOf(rootWithCopy(), hashes))).rejects.toThrow('cannot get');
});

describe('a provider that git tracks is not run', () => {
  test.each(['.terraform', 'data'])('from the data directory %s', async (data) => {
    const root = rootWithCopy(data);
    const atHand = () => installer({ env: { TF_DATA_DIR: data } }).atHand(ACME, '1.0.0', contextOf(root));
    execFileSync('git', ['init', '-q'], { cwd: root });
    expect(await atHand()).toBeDefined();
    track(root);
    expect(await atHand()).toBeUndefined();
  });

  test('through the link that init makes to terraform.d/plugins', async () => {
    const root = track(folder({ [`terraform.d/plugins/${PACKAGE}/${NAME}`]: 'program' }));
    const link = join(root, '.terraform/providers', PACKAGE);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(root, 'terraform.d/plugins', PACKAGE), link);
    expect(await installer().atHand(ACME, '1.0.0', contextOf(root))).toBeUndefined();
  });

  test.each([NAME, `terraform-provider-acme_1.0.0_${PLATFORM}.zip`])('as %s in --plugin-dir', async (name) => {
    const pluginDirs = [track(folder({ [name]: 'program' }))];
    await expect(installer({ pluginDirs }).install(ACME, '1.0.0', contextOf(folder(), []))).rejects.toThrow(
      'git tracks',
    );
  });

  test('nor one that a tracked link leads to', async () => {
    const plugins = folder();
    symlinkSync(join(folder({ other: 'program' }), 'other'), join(plugins, NAME));
    const installing = installer({ pluginDirs: [track(plugins)] }).install(ACME, '1.0.0', contextOf(folder(), []));
    await expect(installing).rejects.toThrow('git tracks');
  });
});

test.each(['.terraform', 'data'])("under --changed-since nothing is run from the root's %s", async (data) => {
  const root = rootWithCopy(data);
  const options = { env: { TF_DATA_DIR: data } };
  expect(await installer(options).atHand(ACME, '1.0.0', { ...contextOf(root), beforeBump: {} })).toBeUndefined();
  const named = installer({ ...options, changedSince: 'main', pluginDirs: [root] });
  await expect(named.install(ACME, '1.0.0', contextOf(root))).rejects.toThrow('--changed-since trusts nothing');
});

test('a damaged fact counts as missing', () => {
  const directory = folder();
  const cache = new Cache(directory);
  cache.write('key', Buffer.from('a schema'));
  expect(String(cache.read('key'))).toBe('a schema');
  for (const damage of ['', `${'0'.repeat(64)}a schema`]) {
    writeFileSync(join(directory, readdirSync(directory)[0]), damage);
    expect(cache.read('key')).toBeUndefined();
  }
});

test('the releases in --plugin-dir are told by their paths', async () => {
  const files = [
    `1.2.0/${PLATFORM}/terraform-provider-acme`,
    'terraform-provider-acme_v1.10.0_x5',
    `terraform-provider-acme_2.0.0_${PLATFORM}.zip`,
    'terraform-provider-acme_v3.0.0-rc.1',
    '4.0.0/solaris_sparc/terraform-provider-acme',
    'terraform-provider-acme-other_v5.0.0',
  ];
  const releases = new Releases({ env: {}, pluginDirs: [folder(Object.fromEntries(files.map((file) => [file, ''])))] });
  const newest = async (constraint) => (await releases.resolve(ACME, constraint)).text;
  expect(await Promise.all(['>= 0.0.0', '~> 1.0', '< 1.3'].map(newest))).toEqual(['2.0.0', '1.10.0', '1.2.0']);
  await expect(newest('~> 7.0')).rejects.toThrow('no release of acme/acme in --plugin-dir fits "~> 7.0"');
});
