import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { backupsOf, diff, edit, historyOf, restore, restoreAll } from '../../src/index';
import { contentDigest, valuesDigest } from '../../src/state/content';
import { parseState } from '../../src/state/parse';
import { widgets } from '../support/acme';
import { httpBackend } from '../support/backends';
import { folder, tfdoctor } from '../support/cli';
import { LINEAGE, rootFiles, stateText } from '../support/states';
import { localRoot, widget } from '../support/widgets';

const repair = ({ target }, n = 1) => edit({ target, address: 'acme_widget.a', changes: [{ set: 'n', json: `${n}` }] });
const at = (serial, resources = [widget('a', { n: serial })]) => stateText(resources, { serial });
const parsed = (resources) => parseState(Buffer.from(stateText(resources)), '');

describe('a bare restore', () => {
  test('undoes the last repair once, however often it is run', async () => {
    const root = localRoot([widget('a', { n: 0 })]);
    for (const n of [1, 2]) {
      await repair(root, n);
      const { replaced } = await restore(root);
      expect(await restore({ ...root, force: true })).toMatchObject({ written: false, isAlreadyRestored: true });
      expect(root.instance().attributes.n).toBe(0);
      expect((await backupsOf(root))[0].file).toBe(replaced);
    }
  });

  test('can itself be undone by name', async () => {
    const root = localRoot([widget('a', { n: 0 })]);
    await repair(root);
    await restore({ ...root, backup: (await restore(root)).replaced });
    expect(root.instance().attributes.n).toBe(1);
  });

  test("never takes Terraform's backup for a state that loads, but points to it", async () => {
    const root = localRoot(at(8), { 'terraform.tfstate.backup': at(7) });
    await expect(restore({ ...root, force: true })).rejects.toThrow('shows 1 earlier version');
  });

  test('takes many roots, and passes over those that were not repaired', async () => {
    const cwd = folder({ ...rootFiles('a'), ...rootFiles('b'), ...rootFiles('c') });
    await tfdoctor(['fix', 'a', 'c', '--yes'], { cwd });
    writeFileSync(join(cwd, 'a/errored.tfstate'), '');
    const { code, stdout, stderr } = await tfdoctor(['restore', '--recursive', '--yes'], { cwd });
    expect([code, stderr]).toEqual([1, expect.stringContaining('errored.tfstate')]);
    expect(stdout).toMatch(/Restored c.*1 other state had no repair/s);
    await expect(restoreAll({ targets: [cwd], recursive: true, backup: 'x' })).rejects.toThrow('belongs to one state');
  });

  test('among many roots, passes over those that never held the address', async () => {
    const cwd = folder({
      'a/terraform.tfstate': stateText([]),
      'a/terraform.tfstate.backup': stateText([widget('a')], { serial: 6 }),
      'b/terraform.tfstate': stateText([]),
    });
    const run = (address) => tfdoctor(['restore', 'a', 'b', '--address', address, '--yes'], { cwd });
    expect(await run('acme_widget.a')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Restored a.*1 other/s),
    });
    expect((await run('acme_widget.none')).code).toBe(1);
  });
});

describe('taint', () => {
  const [healthy, tainted] = [{}, { status: 'tainted' }].map((fields) => [widget('a', { n: 1 }, fields)]);

  test('changes the digest of the content', () => {
    expect(contentDigest(parsed(tainted))).not.toBe(contentDigest(parsed(healthy)));
  });

  test('since a repair by version 0.1 is not undone unasked', async () => {
    const name = `terraform.tfstate.tfdoctor-20260101T000000000Z-${valuesDigest(parsed(healthy)).slice(0, 16)}.backup`;
    const files = { [name]: at(6) };
    await expect(restore(localRoot(tainted, files))).rejects.toThrow('take acme_widget.a back to older values');
    expect(await restore(localRoot(healthy, files))).toMatchObject({ written: true });
  });
});

describe('a state that does not load', () => {
  const history = {
    'terraform.tfstate.backup': at(5),
    'terraform.tfstate.1700000000.backup': at(6),
    'terraform.tfstate.1700000001.backup': at(7).slice(0, -9),
    'terraform.tfstate.1600000000.backup': stateText([], { serial: 99, lineage: 'another' }),
  };

  test.each([
    ['cut short', at(8).slice(0, 200)],
    ['empty', ''],
    ['zeroed', '\0'.repeat(50)],
  ])('is given the newest version that loads if it is %s', async (_, damaged) => {
    const root = localRoot(damaged, history);
    await expect(restore(root)).rejects.toThrow('1700000000.backup, at serial 6. Pass --force');
    await restore({ ...root, force: true });
    expect(root.instance().attributes.n).toBe(6);
  });

  const encrypted = `{"serial":8,"lineage":"${LINEAGE}","meta":{"key":"YQ=="},"encrypted_data":"YQ=="}`;
  test.each([
    encrypted,
    encrypted.slice(0, 70),
    '{"version": 3, "modules": []}',
    '{"version": 5, "resou',
    '{"format_version": "1.0"}',
    '\0GITCRYPT\0abc',
    'PK\x03\x04',
  ])('is left alone if it is %j', async (foreign) => {
    const root = localRoot(foreign, history);
    await expect(restore({ ...root, force: true })).rejects.toThrow(/encrypted|not valid|truncated|no repair/);
    expect(root.read()).toBe(foreign);
  });
});

test("the backend's versions are listed, compared and restored", async () => {
  const backend = await httpBackend();
  try {
    const path = 'api/v4/projects/1/terraform/state/app';
    backend.states.set(`/${path}`, at(8)).set(`/${path}/versions/7`, at(7)).set(`/${path}/versions/6`, at(6));
    const target = folder({ 'main.tf': `terraform {\nbackend "http" {\n${backend.settings(path)}\n}\n}\n` });
    const env = { HOME: folder() };
    const [{ versions }] = await historyOf({ targets: [target], env });
    expect(versions.map(({ name }) => name)).toEqual(['version:7', 'version:6']);
    expect(await diff({ old: 'version:6', new: target, env })).toMatchObject({ changes: [{ paths: [['n']] }] });
    await expect(restore({ target, env, backup: 'version:1' })).rejects.toThrow('has no version:1');
    await restore({ target, env, backup: 'version:6', force: true });
    expect(backend.states.get(`/${path}`)).toBe(at(9, [widget('a', { n: 6 })]));
  } finally {
    backend.stop();
  }
});

describe('--address', () => {
  const inModule = (module, name) => ({ module, ...widget(name) });
  const bringBack = (now, then, address, more = {}) => {
    const root = localRoot(at(8, now), { 'terraform.tfstate.backup': at(7, then) });
    const backup = `${root.file}.backup`;
    return restore({ ...root, address, backup, ...more }).then(root.read);
  };

  test('brings back a module, and none of its neighbours', async () => {
    const wanted = [inModule('module.db[0]', 'a'), inModule('module.db[0].module.disk', 'b')];
    expect(await bringBack([widget('c')], [...wanted, inModule('module.db2', 'd')], 'module.db')).toBe(
      at(9, [widget('c'), ...wanted]),
    );
  });

  test('brings back one instance, into a resource or an empty state', async () => {
    const [one, two, three] = [1, 2, 3].map((length) => widgets(Array(length).fill({})));
    expect(await bringBack([one], [three], 'acme_widget.w[1]')).toBe(at(9, [two]));
    expect(JSON.parse(await bringBack([], [three], 'acme_widget.w[0]')).resources).toEqual([one]);
    expect(JSON.parse(await bringBack(null, [three], 'acme_widget.w[0]')).resources).toEqual([one]);
    expect(JSON.parse(await bringBack([widgets([])], [three], 'acme_widget.w')).resources).toEqual([three]);
  });

  test('overwrites only with --force, and keeps the instances made since', async () => {
    const [now, then] = [[widgets([{ n: 2 }, { n: 2 }])], [widgets([{ n: 1 }])]];
    await expect(bringBack(now, then, 'acme_widget.w')).rejects.toThrow('take acme_widget.w[0] back to older values');
    expect(await bringBack(now, then, 'acme_widget.w', { force: true })).toBe(at(9, [widgets([{ n: 1 }, { n: 2 }])]));
  });

  test('does not give one object two addresses, or an instance another provider', async () => {
    await expect(bringBack([widget('b', { id: 'a' })], [widget('a')], 'acme_widget.a')).rejects.toThrow('the same id');
    const elsewhere = { ...widgets([{}, {}]), provider: `${widget('a').provider}.eu` };
    await expect(bringBack([widgets([{}])], [elsewhere], 'acme_widget.w[1]')).rejects.toThrow('another provider');
    const forced = await bringBack([widgets([{}])], [elsewhere], 'acme_widget.w', { force: true });
    expect(forced).toBe(at(9, [elsewhere]));
  });

  test('finds the newest version that still has it', async () => {
    const root = localRoot(at(8, []), {
      'terraform.tfstate.backup': at(5),
      'terraform.tfstate.1700000000.backup': at(6),
      'terraform.tfstate.1700000001.backup': at(7, []),
    });
    const { replaced } = await restore({ ...root, address: 'acme_widget.a' });
    expect([root.instance().attributes.n, readFileSync(replaced, 'utf8')]).toEqual([6, root.original]);
  });
});

test('standard input is neither restored nor edited', async () => {
  await expect(restoreAll({ targets: ['-'] })).rejects.toThrow('cannot be written');
  await expect(repair({ target: '-' })).rejects.toThrow('cannot be written');
});

test('a dry run says when the restore would need --force', async () => {
  const root = localRoot([widget('a', { n: 1 })], { old: stateText([widget('a', { n: 0 })]) });
  const dryRun = (...more) => tfdoctor(['restore', '--backup', 'old', '--dry-run', ...more], { cwd: root.target });
  expect((await dryRun()).stdout).toContain('back to older values. That needs --force.');
  expect((await dryRun('--force')).stdout).not.toContain('--force');
});

test("one instance of several comes back from the newest version, and not from an old repair's backup", async () => {
  const root = localRoot([widgets([{ n: 0 }, { n: 0 }])]);
  await edit({ ...root, address: 'acme_widget.w[0]', changes: [{ set: 'n', json: '1' }] });
  const latest = [widgets([{ n: 1 }, { n: 2 }])];
  writeFileSync(join(root.target, 'terraform.tfstate.backup'), stateText(latest, { serial: 9 }));
  writeFileSync(join(root.target, 'terraform.tfstate'), stateText([widgets([{ n: 1 }])], { serial: 10 }));
  await restore({ ...root, address: 'acme_widget.w' });
  expect(root.resources()).toEqual(latest);
});

test('a restore that overwrites also says that an instance seems to have been moved', async () => {
  const old = stateText([widgets([{ n: 0 }, { id: 'moved' }])]);
  const root = localRoot([widgets([{ n: 1 }]), widget('moved')], { old });
  const refused = restore({ ...root, address: 'acme_widget.w', backup: join(root.target, 'old') });
  await expect(refused).rejects.toThrow(/older values.*has the same id as acme_widget.moved/);
});
