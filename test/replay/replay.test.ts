import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hashOf, PLATFORM } from '../../src/provider/install/package';
import { acmeProviders, widgets } from '../support/acme';
import { CLI, folder, reportOf, start, tfdoctor, until } from '../support/cli';
import { CANARY, lockFile, resourceOf, stateText } from '../support/states';

async function replay(resources, { protocol, args = [], env } = {}) {
  const acme = acmeProviders(protocol);
  const input = typeof resources === 'string' ? resources : stateText(resources);
  const result = await reportOf(['check', '-', ...acme.flags(), ...args], { input, env });
  return { ...result, acme, coverage: result.target.coverage.providers[0].replay };
}

const many = (length, make) => Array.from({ length }, (_, index) => make(index));

function isRunning(pid) {
  try {
    // A killed process that nobody has waited for yet still has its number.
    return (
      process.kill(pid, 0) && !(process.platform === 'linux' && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')))
    );
  } catch {
    return false;
  }
}

describe('a panic', () => {
  test.each([5, 6])('is blamed on the one guilty instance and its attribute, in protocol %i', async (protocol) => {
    const list = many(120, (index) => ({ behaviour: 'needs-zone', size: 3, zone: index === 77 ? null : 'a' }));
    const { findings, coverage } = await replay([widgets(list)], { protocol });
    expect(findings).toMatchObject([
      { rule: 'replay/panic', severity: 'error', address: 'acme_widget.w[77]', path: ['zone'], fix: null },
    ]);
    expect(findings[0].message).toContain('interface {} is nil, not string, in acme.upgradeWidget (widget.go:41)');
    expect(coverage).toMatchObject({ replayed: 120, inferred: 0, notReplayed: [] });
  });

  test('in 5,000 instances costs a few restarts, and spares their healthy neighbours', async () => {
    const list = many(5500, (index) => ({ behaviour: 'needs-zone', zone: index % 11 === 10 ? 'a' : null }));
    const { findings, acme, coverage, target } = await replay([widgets(list)]);
    expect(findings.map(({ address }) => address)).toEqual(
      list.flatMap(({ zone }, index) => (zone ? [] : `acme_widget.w[${index}]`)),
    );
    expect(acme.starts().length).toBeLessThan(20);
    expect(findings.filter(({ severity }) => severity === 'warning').length).toBe(coverage.inferred);
    expect(coverage.inferred).toBeGreaterThan(4900);
    expect(target.coverage.gaps).toEqual([expect.stringContaining('could not be replayed')]);
  });

  test('on one value is not held against another', async () => {
    const { findings } = await replay([
      widgets(many(60, (index) => ({ behaviour: 'hates-mars', zone: index < 40 ? 'mars' : 'earth' }))),
    ]);
    expect(findings.length).toBe(40);
  });

  test('for want of a client is a gap in the coverage, not a finding', async () => {
    const resources = [widgets([{ behaviour: 'needs-client' }, {}])];
    const { code, coverage } = await replay(resources);
    expect(code).toBe(0);
    expect(coverage).toMatchObject({ replayed: 1, notReplayed: [{ address: 'acme_widget.w[0]' }] });
    expect((await replay(resources, { args: ['--require-coverage'] })).code).toBe(1);
  });
});

test('a call that hangs has a deadline, and the rest go on', async () => {
  const { coverage } = await replay([widgets([{}, { behaviour: 'hang' }, {}])], { args: ['--replay-timeout', '2s'] });
  expect(coverage).toMatchObject({
    replayed: 2,
    notReplayed: [{ address: 'acme_widget.w[1]', reason: expect.stringContaining('in time') }],
  });
});

test("a provider's words are shown only on request", async () => {
  const resources = [
    widgets(['quotes', 'panics-aloud'].map((behaviour) => ({ behaviour, password: 'xyzcorrecthorse' }))),
  ];
  const { stdout, findings } = await replay(resources);
  expect(findings.map(({ rule }) => rule)).toEqual(['replay/error', 'replay/panic']);
  expect(stdout).not.toMatch(/correct/);
  expect((await replay(resources, { args: ['--show-provider-output'] })).stdout).toContain('xyzcorrecthorse');
});

test('what Terraform does around the call is done too', async () => {
  const exact = '12345678901234567890123';
  const state = stateText([
    widgets([{ size: 1, removed: true }], { schema_version: 1 }),
    resourceOf('acme/acme', 'acme_widget.flat', [{ attributes_flat: { id: 'flat' } }]),
    resourceOf('acme/acme', 'acme_widget.newer', [{ schema_version: 2, attributes: { id: 'newer' } }]),
    resourceOf('acme/acme', 'acme_gadget.gone', [{ attributes: { id: 'gone' } }]),
    { ...resourceOf('acme/acme', 'acme_lookup.data', [{ attributes: { id: 'data' } }]), mode: 'data' },
  ]).replace('"size": 1', `"size": ${exact}`);
  const { findings, acme } = await replay(state);
  expect(findings.map(({ rule, address }) => `${rule} ${address}`)).toEqual([
    'replay/newer-schema acme_widget.newer',
    'replay/removed-type acme_gadget.gone',
  ]);
  expect(acme.requests().join('').replace(/\s/g, '')).toBe(`{"id":"w-0","size":${exact}}{"id":"flat"}`);
});

test('a value that the upgrade drops is a warning', async () => {
  const { findings } = await replay([widgets([{ behaviour: 'forgets', size: 4 }, { size: 4 }])]);
  expect(findings).toMatchObject([
    { rule: 'replay/changed-value', severity: 'warning', address: 'acme_widget.w[0]', path: ['size'] },
  ]);
});

describe('the provider process', () => {
  test("sees none of the caller's credentials", async () => {
    const env = {
      AWS_SECRET_ACCESS_KEY: CANARY,
      GOOGLE_APPLICATION_CREDENTIALS: CANARY,
      HOME: folder({ [CANARY]: '' }),
    };
    const [seen] = (await replay([widgets([{}])], { env })).acme.starts();
    expect(JSON.stringify(seen.env)).not.toContain(CANARY);
    expect(seen.env.HOME).not.toBe(env.HOME);
    expect(seen.env).toMatchObject({ AWS_EC2_METADATA_DISABLED: 'true', GCE_METADATA_HOST: '127.0.0.1:9' });
  });

  test.each(['SIGINT', 'SIGKILL'])('does not outlive us after %s', async (signal) => {
    const acme = acmeProviders();
    const { child, done } = start(process.execPath, [CLI, 'check', '-', ...acme.flags()], {
      input: stateText([widgets([{ behaviour: 'hang' }])]),
      env: { TMPDIR: folder() },
    });
    await until(() => acme.requests().length > 0, 'the call');
    const [{ pid }] = acme.starts();
    expect(isRunning(pid)).toBe(true);
    child.kill(signal);
    await done;
    await until(() => !isRunning(pid), 'the provider to end');
  });

  test('is started once for all roots', async () => {
    const acme = acmeProviders();
    const cwd = folder(
      Object.fromEntries(many(12, (index) => [`r${index}/terraform.tfstate`, stateText([widgets([{ size: index }])])])),
    );
    const { report } = await reportOf(['check', '--recursive', ...acme.flags()], { cwd });
    expect(report.targets.map(({ coverage }) => coverage.replayed)).toEqual(many(12, () => 1));
    expect(acme.starts().length).toBe(1);
  });
});

describe('getting the provider', () => {
  test("runs the root's own copy only while it matches the lock file", async () => {
    const acme = acmeProviders();
    const root = folder({ 'terraform.tfstate': stateText([widgets([{}])]) });
    const installed = join(root, '.terraform/providers/registry.terraform.io/acme/acme/1.0.0', PLATFORM);
    cpSync(join(acme.directory, '1.0.0'), installed, { recursive: true });
    const locked = lockFile({ 'acme/acme': '1.0.0' }).replace('}', `  hashes = ["${await hashOf(installed)}"]\n}`);
    writeFileSync(join(root, '.terraform.lock.hcl'), locked);
    const check = (...args) => tfdoctor(['check', root, '--replay', ...args], { env: { PATH: folder() } });
    expect((await check()).code).toBe(0);

    appendFileSync(join(installed, 'terraform-provider-acme_v1.0.0'), '# tampered\n');
    expect((await check()).code).toBe(1);
    expect((await check('--plugin-dir', installed)).stderr).toContain('does not match the lock file');
    expect(acme.starts().length).toBe(1);
  });

  test('fails, with the reason, if it cannot be started or its version is unknown', async () => {
    const input = stateText([widgets([{}])]);
    const directory = folder({ 'terraform-provider-acme_v1.0.0': 'not a program' });
    const unstarted = await tfdoctor(
      ['check', '-', '--provider', 'acme@1.0.0', '--replay', '--plugin-dir', directory],
      { input },
    );
    expect(unstarted).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/cannot start acme\/acme 1.0.0.*Permission denied/),
    });
    expect(await tfdoctor(['check', '-', '--replay'], { input })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no lock file gives its version'),
    });
  });
});

describe('with a rule for the same fault', () => {
  const ruleSetting = (attribute) =>
    folder({
      'null-zone.yaml': `id: acme/null-zone
title: A widget without a zone
provider: acme/acme
versions: [{ introduced: 1.0.0 }]
effect: panic
when: [{ attribute: zone, is: [null] }, { attribute: size, is: [absent] }]
message: It has no zone.
advice: Give it one.
patch: { safety: safe, summary: fill it in, edits: [${attribute}] }
evidence: { basis: source, note: Made up. }
`,
    });
  const fix = (edit) => {
    const root = folder({ 'terraform.tfstate': stateText([widgets([{ behaviour: 'needs-zone', zone: null }])]) });
    return reportOf(['fix', root, '--yes', '--rules', ruleSetting(edit), ...acmeProviders().flags()]);
  };

  test('a patch that cures is written', async () => {
    const { code, target } = await fix('{ set: zone, value: a }');
    expect(code).toBe(0);
    expect(target.patched).toMatchObject([{ rule: 'acme/null-zone', confirmed: true }]);
  });

  test('a patch that does not is dropped', async () => {
    const { code, target } = await fix('{ set: size, value: 1 }');
    expect([code, target.backup]).toEqual([2, undefined]);
    expect(target.findings).toMatchObject([{ rule: 'acme/null-zone', confirmed: true, fix: null }]);
  });
});

test("--via stores what a skipped release's upgrader makes, and a secret's mark follows it", async () => {
  const marked = { sensitive_attributes: [[{ type: 'get_attr', value: 'password' }]] };
  const root = folder({
    'terraform.tfstate': stateText([widgets([{ behaviour: 'one-step', password: CANARY }], marked)]),
  });
  const args = ['fix', root, ...acmeProviders().flags('2.0.0'), '--via', 'acme@1.0.0'];
  expect((await tfdoctor([...args, '--yes'])).code).toBe(2);
  expect((await tfdoctor([...args, '--dry-run'])).stdout).not.toContain(CANARY);
  expect((await tfdoctor([...args, '--yes', '--unsafe'])).code).toBe(0);
  const [instance] = JSON.parse(readFileSync(join(root, 'terraform.tfstate'), 'utf8')).resources[0].instances;
  expect(instance).toMatchObject({ schema_version: 1, attributes: { login: { key: CANARY }, password: null } });
  expect(instance.sensitive_attributes).toContainEqual([
    { type: 'get_attr', value: 'login' },
    { type: 'index', value: { value: 'key', type: 'string' } },
  ]);
});
