import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openConfiguration } from '../../src/evidence/configuration/files';
import { offlineEnv, terraform, tofu } from '../support/binaries';
import { exec, folder } from '../support/cli';
import { REMOVED_PROVIDERS } from '../support/removed-providers';

const run = (binary, cwd, ...args) =>
  exec(binary, [...args, '-no-color'], { cwd, env: offlineEnv('hashicorp/random@3.5.0', 'hashicorp/random@3.9.0') });

describe.each([
  ['terraform', terraform, 'registry.terraform.io'],
  ['tofu', tofu, 'registry.opentofu.org'],
])('%s', (_, binary, host) => {
  test.each(REMOVED_PROVIDERS)('with %s, a plan is refused: %s', async (_, isRefused, files) => {
    const root = folder(files);
    expect(await run(binary(), root, 'init')).toMatchObject({ code: 0 });
    const { code, stderr } = await run(binary(), root, 'plan');
    expect([code, stderr.includes('Provider configuration not present')]).toEqual([Number(isRefused), isRefused]);
  });

  test('init refuses a locked version outside the constraint', async () => {
    const read = (name) => readFileSync(`fixtures/core/locked-version-outside-constraint/bumped/${name}`, 'utf8');
    const lock = read('.terraform.lock.hcl').replace('registry.terraform.io', host);
    const { code, stderr } = await run(
      binary(),
      folder({ 'main.tf': read('main.tf'), '.terraform.lock.hcl': lock }),
      'init',
    );
    expect(code).toBe(1);
    expect(stderr.replace(/\s+/g, ' ')).toContain('does not match configured version constraint');
  });
});

test('values are what Terraform makes of them', async () => {
  const value = `[
    "a \${~ local.n ~} b $\${c} %%{d} \\u00e9",
    <<-EOT
      one
        two \${local.n}

      \${local.n} three \\n
    EOT
    ,
    yamldecode("{a: yes, b: '80', c: 1e3, d: ~, e: 1.50, f: v1, 7: off, g: +1, h: 1.2.3, i: 100m}"),
    yamldecode("a: &a {x: 1, z: 1}\\nb:\\n  z: 0\\n  <<: *a\\n  x: 2"),
    merge({ a = 1 }, { (local.n) = concat([1], ["b"]) }),
  ]`;
  const root = folder({ 'main.tf': `locals { n = 8 }\nresource "terraform_data" "a" {\n  input = ${value}\n}\n` });
  expect(await run(terraform(), root, 'apply', '-auto-approve')).toMatchObject({ code: 0 });
  const [{ instances }] = JSON.parse(readFileSync(join(root, 'terraform.tfstate'), 'utf8')).resources;
  const [resource] = (await openConfiguration(root).load()).resources;
  expect(resource.argument('input')).toEqual(instances[0].attributes.input.value);
});

test('the standalone configuration reads an encrypted state, with no module at hand', async () => {
  const root = folder({
    'main.tf': `module "a" { source = "./a" }
terraform {
  backend "local" { path = "eu.tfstate" }
  encryption {
    key_provider "pbkdf2" "a" { passphrase = local.phrase }
    method "aes_gcm" "a" { keys = key_provider.pbkdf2.a }
    state { method = method.aes_gcm.a }
  }
}`,
    'names.tf.json': JSON.stringify({
      variable: { word: { type: 'string' } },
      locals: { phrase: 'a made-up ${var.word}' },
    }),
    'terraform.tfvars': 'word = "passphrase"\n',
    'a/main.tf': 'resource "terraform_data" "a" {}\n',
  });
  await run(tofu(), root, 'init');
  expect(await run(tofu(), root, 'apply', '-auto-approve')).toMatchObject({ code: 0 });

  const scratch = folder(await (await openConfiguration(root).backend()).standalone({ env: {} }));
  cpSync(join(root, 'eu.tfstate'), join(scratch, 'eu.tfstate'));
  expect(await run(tofu(), scratch, 'init')).toMatchObject({ code: 0 });
  expect(JSON.parse((await run(tofu(), scratch, 'state', 'pull')).stdout).resources).toMatchObject([
    { module: 'module.a' },
  ]);
});
