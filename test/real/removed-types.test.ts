// Follows the advice on a removed type, word for word. vault 5.9.0 renamed a type that 5.8.0 had added.
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { offlineEnv, providerBinary } from '../support/binaries';
import { exec, folder, reportOf, tfdoctor } from '../support/cli';

const env = {
  ...offlineEnv('hashicorp/vault@5.8.0', 'hashicorp/vault@5.9.0'),
  TF_CLI_ARGS: '-no-color',
  TF_INPUT: '0',
};
const OLD_TYPE = 'vault_pki_secret_backend_external_ca_role';
const NEW_TYPE = 'vault_pki_external_ca_secret_backend_role';

/** Keeps what is written to it, which is all that a role needs of Vault. */
async function startVault() {
  const stored = new Map();
  const deleted = [];
  const server = createServer(async (request, response) => {
    const { method, url } = request;
    const body = await text(request);
    if (method === 'DELETE') deleted.push(url);
    if (body) stored.set(url, { ...JSON.parse(body), name: url.split('/').at(-1) });
    const data = url.endsWith('lookup-self') ? { id: 'made-up', policies: ['root'] } : stored.get(url);
    response.writeHead(data ? 200 : 404).end(JSON.stringify(data ? { data } : { errors: [] }));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close());
  return { address: `http://127.0.0.1:${server.address().port}`, deleted };
}

const rootText = (version, address) => `
terraform {
  required_providers {
    vault = { source = "hashicorp/vault", version = "${version}" }
  }
}
provider "vault" {
  address                = "${address}"
  token                  = "made-up"
  skip_child_token       = true
  vault_version_override = "2.0.0+ent"
}
module "team" {
  source   = "./team"
  for_each = { "it's \\"$\${odd}\\"" = "red", plain = "blue" }
  mount    = each.value
}
`;

const roles = (type) => `
resource "${type}" "web" {
  count             = 2
  mount             = var.mount
  name              = "web\${count.index}"
  acme_account_name = "ledger"
}
`;

describe.each(['terraform', 'tofu'])('%s', (program) => {
  /** Four roles in two instances of a module, made by 5.8.0. */
  async function appliedRoot() {
    const vault = await startVault();
    const cwd = folder({ 'team/variables.tf': 'variable "mount" {}\n', 'team/roles.tf': roles(OLD_TYPE) });
    const write = (name, content) => writeFileSync(join(cwd, name), content);
    const run = async (...args) => {
      const { stdout, stderr } = await exec(program, args, { cwd, env });
      return (stdout + stderr).replace(/\s+/g, ' ');
    };
    const use = async (version) => {
      write('main.tf', rootText(version, vault.address));
      expect(await run('init', '-upgrade')).toContain('successfully initialized');
    };
    const check = async (...args) => (await reportOf(['check', cwd, ...args])).findings;
    await use('5.8.0');
    expect(await run('apply', '-auto-approve')).toContain('4 added');
    return { cwd, vault, write, run, use, check };
  }

  const pasted = (findings) => findings.map(({ snippet }) => snippet).join('\n');
  const blocks = (hcl, type) => hcl.match(new RegExp(`^${type} \\{$.*?^\\}$`, 'gms')).join('\n');

  test('`removed` before the bump and `import` after it keep every object', async () => {
    const { vault, write, run, use, check } = await appliedRoot();
    const notes = await check();
    expect(notes.map(({ rule, severity }) => `${rule} ${severity}`)).toEqual(Array(4).fill('vault/removed-type info'));

    write('team/roles.tf', '');
    write('pasted.tf', blocks(pasted(notes), 'removed'));
    expect(await run('apply', '-auto-approve')).toContain('0 destroyed');
    expect(await run('state', 'list')).toBe('');

    const ids = ['red/role/web0', 'red/role/web1', 'blue/role/web0', 'blue/role/web1'];
    write('team/roles.tf', roles(NEW_TYPE));
    write(
      'pasted.tf',
      pasted(notes).replaceAll('IMPORT_ID', () => ids.shift()),
    );
    await use('5.9.0');
    // The provider's import leaves a default unset, and then writes it in place.
    expect(await run('apply', '-auto-approve')).toMatch(/4 imported, 0 added, \d changed, 0 destroyed/);
    expect(await run('plan')).toContain('No changes');
    expect(vault.deleted).toEqual([]);
    expect(await check()).toEqual([]);
  });

  test('after the bump `removed` comes too late, and `state rm` still works', async () => {
    const { cwd, vault, write, run, use, check } = await appliedRoot();
    write('team/roles.tf', '');
    await use('5.9.0');
    const errors = await check();
    expect(errors.map(({ severity }) => severity)).toEqual(Array(4).fill('error'));

    write('pasted.tf', blocks(pasted(errors), 'removed'));
    const log = await run('plan');
    expect(log).toContain('no schema available');
    expect(await explained(log)).toBe('vault/removed-type');

    const commands = pasted(errors).match(new RegExp(`${program} state rm .*`, 'g'));
    expect(await exec('sh', ['-ec', commands.join('\n')], { cwd, env })).toMatchObject({ code: 0 });
    expect(await run('plan')).toContain('No changes');
    expect(vault.deleted).toEqual([]);
  });

  test('refuses a schema version above that of the provider', async () => {
    const { cwd, write, run, check } = await appliedRoot();
    const state = readFileSync(join(cwd, 'terraform.tfstate'), 'utf8');
    write(
      'terraform.tfstate',
      state.replace(/("schema_version": ?)0/, (_, key) => `${key}1`),
    );
    expect((await check()).filter(({ severity }) => severity === 'error')).toMatchObject([
      { rule: 'vault/newer-schema' },
    ]);
    expect(await explained(await run('plan'))).toBe('vault/newer-schema');
  });
});

async function explained(input) {
  const { stdout } = await tfdoctor(['explain', '-', '--format', 'json'], { input });
  return JSON.parse(stdout).matches[0]?.rule;
}

describe('with --replay', () => {
  const plugins = dirname(providerBinary('vault', '5.9.0'));
  const replay = (files) => {
    const state = readFileSync('fixtures/vault/removed-type/broken.tfstate');
    const root = folder({ 'terraform.tfstate': state, ...files });
    return reportOf(['check', root, '--provider', 'vault@5.9.0', '--replay', '--plugin-dir', plugins]);
  };

  test('the fault is reported once, as confirmed', async () => {
    expect((await replay({})).findings).toMatchObject([{ rule: 'vault/removed-type', confirmed: true }]);
  });

  test('a moved instance is left out, since replay does not try the move', async () => {
    const moved = `moved {\n  from = ${OLD_TYPE}.main\n  to = ${NEW_TYPE}.main\n}\n`;
    const { findings, target } = await replay({ 'main.tf': moved });
    expect(findings).toMatchObject([{ rule: 'vault/removed-type', severity: 'warning' }]);
    expect(target.coverage.replayed).toBe(0);
  });
});
