import { describe, expect, test } from 'vitest';
import { check } from '../../src/commands/check';
import { CLI, exec, folder } from '../support/cli';
import { REMOVED_PROVIDERS } from '../support/removed-providers';

async function findings(files, options) {
  const [target] = (await check({ targets: [folder(files)], ...options })).targets;
  expect(target.error).toBeUndefined();
  return target.findings
    .filter(({ rule }) => rule.startsWith('core/'))
    .map(({ severity, rule }) => `${severity} ${rule}`);
}
const lock = (version) => ({
  '.terraform.lock.hcl': `provider "registry.opentofu.org/hashicorp/random" {\n  version = "${version}"\n}\n`,
});
const requiring = (version) =>
  `terraform {\n  required_providers {\n    random = { source = "hashicorp/random", version = "${version}" }\n  }\n}\n`;

describe('core/locked-version-outside-constraint', () => {
  const RULE = 'core/locked-version-outside-constraint';
  const call = 'module "a" { source = "./a" }\n';

  test('is one error, whichever modules disagree with the lock file', async () => {
    const files = { ...lock('3.5.0'), 'main.tf': call, 'a/main.tf': requiring('>= 3.6') };
    expect(await findings(files)).toEqual([`error ${RULE}`]);
    expect(await findings({ ...files, 'versions.tf': requiring('3.9.0') })).toEqual([`error ${RULE}`]);
  });

  test('is a note once the new version is named', async () => {
    const files = { ...lock('3.5.0'), 'main.tf': requiring('~> 3.9') };
    expect(await findings(files, { providers: ['random@3.9.0'] })).toEqual([`info ${RULE}`]);
  });

  test('is quiet for an overridden constraint and for a pinned prerelease', async () => {
    expect(await findings({ ...lock('3.5.0'), 'main.tf': requiring('4.0'), 'override.tf': requiring('3.5') })).toEqual(
      [],
    );
    const pinned = { ...lock('4.0.0-rc1'), 'main.tf': call + requiring('4.0.0-rc1'), 'a/main.tf': requiring('>= 3.0') };
    expect(await findings(pinned)).toEqual([]);
  });
});

describe('core/provider-block-missing', () => {
  test.each(REMOVED_PROVIDERS)('%s: %s', async (_, isRefused, files) => {
    expect(await findings(files)).toEqual(isRefused ? ['warning core/provider-block-missing'] : []);
  });

  test('is quiet about a module that cannot be read', async () => {
    const [, , files] = REMOVED_PROVIDERS[1];
    expect(await findings({ ...files, 'main.tf': 'module "app" { source = "acme/app/aws" }' })).toEqual([]);
  });
});

test('an ordinary root is checked without the parser', async () => {
  const [, , aliased] = REMOVED_PROVIDERS[2];
  const locked = lock('3.5.0')['.terraform.lock.hcl'].replace('opentofu.org', 'terraform.io');
  const loadsParser = async (constraint) => {
    const root = folder({
      ...aliased,
      '.terraform.lock.hcl': locked,
      'versions.tf': requiring(constraint),
      'spy.cjs': `const { instantiate } = WebAssembly;
        WebAssembly.instantiate = (...args) => (console.error('wasm'), instantiate(...args));`,
    });
    return (await exec(process.execPath, ['--require', `${root}/spy.cjs`, CLI, 'check', root])).stderr.includes('wasm');
  };
  expect([await loadsParser('~> 3.4'), await loadsParser('~> 4.0')]).toEqual([false, true]);
});
