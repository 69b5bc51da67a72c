// `tfdoctor plan` with a real provider that crashes or hangs.
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { providerBinary, terraform } from '../support/binaries';
import { folder, reportOf, tfdoctor } from '../support/cli';
import { CANARY, resourceOf, stateText } from '../support/states';
import {
  addressOf,
  groupsBlock,
  healthyGroup,
  NAMES,
  nullFor,
  storedGroup,
  storedGroups,
  TYPE,
  vaultRoot,
  vaultServer,
} from '../support/vault-groups';

const summary = ({ findings }) =>
  findings.filter(({ kind }) => kind === 'plan').map(({ rule, address }) => `${rule} ${address}`);
const panics = (label, ...names) => names.map((name) => `plan/panic ${addressOf(label, name)}`);

test.each([
  ['Terraform 1.15', () => [], undefined],
  ['Terraform 1.5', () => ['--binary', terraform('1.5.7')], undefined],
  ['OpenTofu', () => [], 'registry.opentofu.org'],
])('under %s, the guilty instances are named, also behind one another', async (_, args, host) => {
  const root = vaultRoot(
    await vaultServer(nullFor('b', 'e', 'y')),
    {
      'later.tf': groupsBlock('later', ['x', 'y'], `depends_on = [${TYPE}.team]`),
      'terraform.tfstate': stateText([storedGroups('team', NAMES), storedGroups('later', ['x', 'y'])]),
    },
    host,
  );
  const result = await reportOf(['plan', ...args()], root);
  expect(summary(result)).toEqual([...panics('later', 'y'), ...panics('team', 'b', 'e')]);
  expect(result.findings.find(({ kind }) => kind === 'plan').message).toContain('identityGroupPoliciesRead');
  expect(result.findings.find(({ kind }) => kind === 'plan').location).toMatchObject({ file: 'later.tf', line: 1 });
  expect(result.target.coverage).toMatchObject({ planned: 5, gaps: [] });
  expect(result.code).toBe(2);
  expect(result.stdout + result.stderr).not.toContain(CANARY);
});

test('each alias reads its own server', async () => {
  const [main, other] = [await vaultServer(nullFor('a')), await vaultServer(nullFor('b'))];
  const aliased = storedGroups('other', ['a', 'b']);
  const root = vaultRoot(main, {
    'main.tf': `provider "vault" {\n  alias = "other"\n  address = "${other.url}"\n}\n${groupsBlock('team', ['a', 'b'])}`,
    'other.tf': groupsBlock('other', ['a', 'b'], 'provider = vault.other'),
    'terraform.tfstate': stateText([
      storedGroups('team', ['a', 'b']),
      { ...aliased, provider: `${aliased.provider}.other` },
    ]),
  });
  expect(summary(await reportOf(['plan'], root))).toEqual([...panics('other', 'b'), ...panics('team', 'a')]);
});

test('a login that works only once convicts nobody', async () => {
  const vault = await vaultServer(nullFor('b'), 1);
  const result = await reportOf(['plan'], vaultRoot(vault));
  expect(summary(result)).toEqual(['plan/panic ']);
  expect(result.target.coverage.notPlanned).toMatchObject([
    {
      reason: expect.stringContaining('configured again'),
      addresses: expect.arrayContaining([addressOf('team', 'b')]),
    },
  ]);
  expect(vault.logins).toBe(2);
});

test('restarts are capped', async () => {
  const vault = await vaultServer(nullFor(...NAMES));
  const { target, findings } = await reportOf(['plan', '--max-restarts', '2'], vaultRoot(vault));
  expect(vault.logins).toBe(3);
  expect(findings.length + target.coverage.notPlanned[0].addresses.length).toBe(NAMES.length);
});

test('a panic that follows its reply is not blamed on the calls that it interrupts', async () => {
  // No release is known to do this on demand, so a script around the real provider ends it with a panic's words.
  const name = 'terraform-provider-vault_v3.0.1';
  const plugins = folder({
    [name]: `#!${process.execPath}
      const fs = require('fs');
      const child = require('child_process').spawn(${JSON.stringify(providerBinary('vault', '3.0.1'))}, { stdio: 'inherit' });
      setInterval(() => {
        if (!fs.existsSync(__dirname + '/now')) return;
        fs.rmSync(__dirname + '/now');
        console.error('panic: assignment to entry in nil map\\n\\ngoroutine 9 [running]:\\nvault.renew(0x1)\\n\\t/a/renew.go:5 +0x1');
        child.kill('SIGKILL');
        process.exit(2);
      }, 10);`,
  });
  chmodSync(join(plugins, name), 0o755);
  let reads = 0;
  const vault = await vaultServer(async (group) => {
    if (++reads === 3) {
      writeFileSync(join(plugins, 'now'), '');
      await sleep(5000);
    }
    return healthyGroup(group);
  });
  const result = await reportOf(['plan', '--plugin-dir', plugins], vaultRoot(vault));
  expect(summary(result)).toEqual(['plan/panic ']);
  expect(result.findings[0].message).toContain('vault.renew (renew.go:5)');
  expect(result.target.coverage.planned).toBe(NAMES.length);
});

test('a hang is found, and costs two deadlines', async () => {
  let hangs = 0;
  const vault = await vaultServer((name) => (name === 'c' ? new Promise(() => hangs++) : healthyGroup(name)));
  const result = await reportOf(['plan', '--call-timeout', '3s'], vaultRoot(vault));
  expect(summary(result)).toEqual([`plan/hang ${addressOf('team', 'c')}`]);
  expect(hangs).toBe(2);
});

test('a hang that does not come again is not held against the release', async () => {
  let reads = 0;
  const vault = await vaultServer((name) =>
    name === 'c' && ++reads === 1 ? new Promise(() => {}) : healthyGroup(name),
  );
  const result = await reportOf(['plan', '--call-timeout', '3s'], vaultRoot(vault));
  expect(summary(result)).toEqual(['plan/hang ']);
  expect(result.target).toMatchObject({ wayThrough: [], coverage: { planned: NAMES.length } });
});

test("a panic is not put down to the state, and the steps keep the plan's arguments", async () => {
  const target = `-target=${addressOf('team', 'b')}`;
  const root = vaultRoot(await vaultServer(nullFor('b')), { 'variables.tf': 'variable "name" {}\n' });
  const { stdout } = await tfdoctor(['plan', '--', '-var', `name=${CANARY}`, target], root);
  const variable = 'name="${TF_VAR_name:?}"';
  expect(stdout).toContain(`--find-release --var ${variable} -- '${target}'`);
  expect(stdout).toContain(`terraform plan -var=${variable} '${target}'`);
  expect(stdout).toContain('3.0.1 does not get through this plan.');
  expect(stdout).not.toMatch(new RegExp(`the state as|${CANARY}`));
});

test('a CLI that is killed in the middle of the plan is said to be', async () => {
  const [binary, pid] = ['terraform', 'pid'].map((name) => join(folder(), name));
  writeFileSync(binary, `#!/bin/sh\necho $$ >${pid}\nexec ${terraform()} "$@"\n`, { mode: 0o755 });
  const vault = await vaultServer((name) => {
    if (name === 'a') process.kill(Number(readFileSync(pid, 'utf8')), 'SIGKILL');
    return healthyGroup(name);
  });
  const { code, stdout, stderr } = await tfdoctor(['plan', '--binary', binary], vaultRoot(vault));
  expect([code, stderr]).toEqual([1, expect.stringContaining('ended by SIGKILL')]);
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/No plan was completed\. $/);
});

test('an instance that left the configuration, a moved one and a deposed one are named', async () => {
  const deposed = storedGroup('z', { index_key: 'a', deposed: '0badc0de' });
  const root = vaultRoot(await vaultServer(nullFor('b', 'y', 'z')), {
    'main.tf': `${groupsBlock('team', ['a', 'b'])}moved {\n  from = ${TYPE}.old\n  to = ${TYPE}.team\n}\n${groupsBlock('kept', ['a'])}`,
    'terraform.tfstate': stateText([
      storedGroups('old', ['a', 'b']),
      storedGroups('gone', ['x', 'y']),
      resourceOf('hashicorp/vault', `${TYPE}.kept`, [storedGroup('a'), deposed]),
    ]),
  });
  const { findings } = await reportOf(['plan'], root);
  const errors = findings.filter(({ severity }) => severity === 'error');
  expect(summary({ findings: errors })).toEqual([
    ...panics('gone', 'y'),
    ...panics('kept', 'a'),
    ...panics('team', 'b'),
  ]);
  expect(errors[1].detail).toContain('deposed object 0badc0de');
});

test('a hang in a data source is named too', async () => {
  const vault = await vaultServer((name) => (name === 'x' ? new Promise(() => {}) : healthyGroup(name)));
  const root = vaultRoot(vault, { 'data.tf': 'data "vault_generic_secret" "x" { path = "identity/group/id/g-x" }\n' });
  const result = await reportOf(['plan', '--call-timeout', '3s'], root);
  expect(summary(result)).toEqual(['plan/hang data.vault_generic_secret.x']);
});

test('--shrink shows an edit that a whole plan has tried, and the crash report gives a rule that confirms', async () => {
  const root = vaultRoot(await vaultServer(nullFor('b')));
  const { findings } = await reportOf(['plan', '--shrink', '--crash-report', 'crash'], root);
  expect(findings).toMatchObject([
    { path: ['exclusive'], snippet: expect.stringContaining('--set exclusive=true'), fix: null },
  ]);

  const id = 'vault/identity-group-policies-panic-1';
  const written = [`${id}.md`, `${id}.yaml`, `fixtures/${id}/broken.tfstate`].map((name) =>
    readFileSync(join(root.cwd, 'crash', name), 'utf8'),
  );
  expect(written[0]).toMatch(
    /hashicorp\/vault 3\.0\.1 and terraform 1\.15\.5[\s\S]*identityGroupPoliciesRead[\s\S]*"exclusive": false/,
  );
  expect(written.join()).not.toMatch(new RegExp(`${CANARY}|g-b`));
  expect((await tfdoctor(['plan', '--crash-report', 'crash'], root)).stderr).toContain('crash is not empty');

  const patch = 'patch: { safety: unsafe, summary: own it, risk: Some., edits: [{ set: exclusive, value: true }] }\n';
  writeFileSync(join(root.cwd, 'crash', `${id}.yaml`), written[1] + patch);
  const known = await reportOf(['plan', '--rules', 'crash'], root);
  expect(known.findings.filter(({ severity }) => severity === 'error')).toMatchObject([
    { rule: id, address: addressOf('team', 'b'), confirmed: true, fix: { summary: 'own it' } },
  ]);
});

test('a failure on a deposed object after a move, or on an import, is placed', async () => {
  const root = vaultRoot(await vaultServer(nullFor('old')), {
    'main.tf': `${groupsBlock('team', ['a'])}moved {\n  from = ${TYPE}.was\n  to = ${TYPE}.team\n}
      import {\n  to = vault_policy.new\n  id = "new"\n}
      resource "vault_policy" "new" {\n  name = "new"\n  policy = ""\n}\n`,
    'terraform.tfstate': stateText([
      resourceOf('hashicorp/vault', `${TYPE}.was`, [
        storedGroup('a'),
        storedGroup('old', { index_key: 'a', deposed: '00000001' }),
      ]),
    ]),
  });
  const result = await reportOf(['plan'], root);
  expect(summary(result)).toEqual([...panics('team', 'a'), 'plan/error vault_policy.new']);
  expect(result.findings.find(({ rule }) => rule === 'plan/panic').detail).toBe('It is the deposed object 00000001.');
});

test('the edit that --shrink shows reaches the state that was planned, and cures the crash', async () => {
  const root = vaultRoot(await vaultServer(nullFor('b')), {
    'terraform.tfstate': undefined,
    'terraform.tfstate.d/prod/terraform.tfstate': stateText([storedGroups('team', NAMES)]),
  });
  const { findings } = await reportOf(['plan', '--shrink', '--workspace', 'prod'], root);
  const [, ...words] = split(findings[0].snippet);
  expect(await tfdoctor([...words, '--yes'], root)).toMatchObject({ code: 0 });
  expect(await tfdoctor(['plan', '--workspace', 'prod'], root)).toMatchObject({ code: 0 });
});

test('--shrink shows no edit that would replace the object', async () => {
  const root = vaultRoot(await vaultServer(nullFor('b')), {
    'more.tf': `resource "terraform_data" "follower" {\n  lifecycle {\n    replace_triggered_by = [${addressOf('team', 'b')}]\n  }\n}\n`,
    'terraform.tfstate': stateText([
      storedGroups('team', NAMES),
      resourceOf('terraform.io/builtin/terraform', 'terraform_data.follower', [{ attributes: { id: '1' } }]),
    ]),
  });
  const { findings } = await reportOf(['plan', '--shrink'], root);
  expect(findings).toMatchObject([{ path: ['exclusive'], detail: expect.stringContaining('Do not make that edit') }]);
  expect(findings[0].snippet).toBeUndefined();
  expect(existsSync(join(root.cwd, 'terraform.tfstate.backup'))).toBe(false);
});
