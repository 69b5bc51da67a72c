// What every direct backend promises, with the real Terraform and OpenTofu beside it.
//
// A rig is { type, env, settings(name), put(name, text), get(name), isLocked(name), stop() }, with one state for each
// name. It may add readOnly: { env, settings }, workspace(name), hasVersions and hasHeldLock.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { LockHeld } from '../../src/store/store';
import { offlineEnv } from '../support/binaries';
import { exec, folder, reportOf, start, tfdoctor, until } from '../support/cli';
import { openBackend, overwrite } from '../support/direct';
import { azurermRig } from '../support/rigs/azurerm';
import { gcsRig } from '../support/rigs/gcs';
import { hcpRig } from '../support/rigs/hcp';
import { httpRig } from '../support/rigs/http';
import { s3Rig } from '../support/rigs/s3';
import { lockFile, secret, stateText } from '../support/states';

const RIGS = {
  azurerm: azurermRig,
  cloud: () => hcpRig('cloud'),
  gcs: gcsRig,
  http: httpRig,
  remote: () => hcpRig('remote'),
  's3 with a lock file': () => s3Rig(),
  's3 with DynamoDB': () => s3Rig({ hasLockFile: false, hasTable: true }),
  's3 with both locks': () => s3Rig({ hasTable: true }),
};

/** Terraform drops the field that it does not know when it encodes this again. */
const BROKEN = stateText([secret('token', { added_later: true })]);
const withSerial = (text, serial) => text.replace(/"serial": \d+/, `"serial": ${serial}`);
const REPAIRED = withSerial(BROKEN.replace('stringData: null', 'stringData: {}'), 8);
const PLAIN = stateText([], { outputs: { answer: { value: 42, type: 'number' } } });

describe.each(Object.keys(RIGS))('%s', (label) => {
  let rig: Awaited<ReturnType<typeof httpRig>>;
  beforeAll(async () => {
    rig = await RIGS[label]();
  });
  afterAll(() => rig?.stop());

  async function rootFor(name, files, changes = {}) {
    const settings = { ...(await rig.settings(name)), ...changes.settings };
    const block = rig.type === 'cloud' ? { cloud: settings } : { backend: { [rig.type]: settings } };
    const cwd = folder({ 'backend.tf.json': JSON.stringify({ terraform: block }), ...files });
    return { cwd, env: { ...rig.env, XDG_STATE_HOME: folder(), ...changes.env } };
  }

  /** A fresh clone, on a machine without Terraform. */
  async function ourRoot(name, changes?) {
    const root = await rootFor(name, { '.terraform.lock.hcl': lockFile({ 'alekc/kubectl': '2.0.4' }) }, changes);
    return { ...root, env: { ...root.env, PATH: folder() } };
  }

  async function theirRoot(program, name, files = {}) {
    const { cwd, env } = await rootFor(name, files);
    const options = { cwd, env: { ...offlineEnv(), TF_CLI_ARGS: '-no-color', ...env } };
    // It may fail to find the state's providers, by which time the backend is ready.
    await exec(program, ['init', '-input=false'], options);
    return { cwd, run: (...args) => exec(program, args, options), start: (...args) => start(program, args, options) };
  }

  async function storeOf(name) {
    const backend = await openBackend(rig.type, await rig.settings(name), rig.env);
    return backend.store((await rig.workspace?.(name)) ?? 'default');
  }

  /** Clears the lock as a user would, by the ID that Terraform reports. */
  async function forceUnlock(theirs) {
    const { code, stderr } = await theirs.run('state', 'rm', 'terraform_data.none');
    expect([code, stderr]).toEqual([1, expect.stringMatching(/acquiring the state lock/)]);
    return theirs.run('force-unlock', '-force', /ID: +"?([^\s"]+?)"?\)?$/m.exec(stderr)[1]);
  }

  test('a repair changes only the patch and the serial, and a restore undoes it', async () => {
    const root = await ourRoot('exact');
    await rig.put('exact', BROKEN);
    const { code, target } = await reportOf(['fix', '--yes'], root);
    expect([code, await rig.get('exact'), await rig.isLocked('exact')]).toEqual([0, REPAIRED, false]);
    expect(readFileSync(target.backup, 'utf8')).toBe(BROKEN);
    expect(await tfdoctor(['restore', '--yes'], root)).toMatchObject({ code: 0 });
    expect(await rig.get('exact')).toBe(withSerial(BROKEN, 9));
  });

  test('a check of a root that was never applied creates nothing', async () => {
    const { code, target } = await reportOf(['check'], await ourRoot('never'));
    expect([code, target.noState, await rig.get('never')]).toEqual([0, true, undefined]);
  });

  test('a read-only role can check, and cannot repair', async ({ skip }) => {
    skip(!rig.readOnly);
    const root = await ourRoot('reader', rig.readOnly);
    await rig.put('reader', BROKEN);
    expect(await tfdoctor(['check'], root)).toMatchObject({ code: 2 });
    expect(await tfdoctor(['fix', '--yes'], root)).toMatchObject({ code: 1 });
    expect([await rig.get('reader'), await rig.isLocked('reader')]).toEqual([BROKEN, false]);
  });

  test('earlier versions are listed newest first, without the current one', async ({ skip }) => {
    skip(!rig.hasVersions);
    const store = await storeOf('history');
    await rig.put('history', PLAIN);
    for (const serial of [8, 9]) await overwrite(store, withSerial(PLAIN, serial));
    const texts = await Promise.all((await store.earlierVersions()).map(async ({ read }) => String(await read())));
    expect([...new Set(texts)]).toEqual([withSerial(PLAIN, 8), PLAIN]);
  });

  describe.each(['terraform', 'tofu'])('beside %s', (program) => {
    test('it reads what we wrote', async () => {
      const name = `read-${program}`;
      const store = await storeOf(name);
      await rig.put(name, PLAIN);
      await overwrite(store, withSerial(PLAIN, 8).replace('42', '43'));
      const { stdout } = await (await theirRoot(program, name)).run('state', 'pull');
      expect(JSON.parse(stdout).outputs.answer.value).toBe(43);
    });

    test('our lock stops it, and its force-unlock clears our lock', async () => {
      const name = `ours-${program}`;
      const store = await storeOf(name);
      await rig.put(name, PLAIN);
      const theirs = await theirRoot(program, name);
      await (await store.writer()).lock();
      expect(await forceUnlock(theirs)).toMatchObject({ code: 0 });
      expect([await rig.isLocked(name), await rig.get(name)]).toEqual([false, PLAIN]);
    });

    test('its lock stops us', async () => {
      const name = `theirs-${program}`;
      const store = await storeOf(name);
      await rig.put(name, PLAIN);
      const command = 'touch started; while [ ! -e finish ]; do sleep 0.1; done';
      const main = `resource "terraform_data" "slow" {\n  provisioner "local-exec" { command = "${command}" }\n}\n`;
      const theirs = await theirRoot(program, name, { 'main.tf': main });
      const apply = theirs.start('apply', '-auto-approve');
      try {
        await until(() => existsSync(join(theirs.cwd, 'started')) || apply.child.exitCode !== null, 'the apply');
        await expect((await store.writer()).lock()).rejects.toBeInstanceOf(LockHeld);
        if (rig.hasHeldLock) expect(await store.heldLock()).toBeDefined();
      } finally {
        writeFileSync(join(theirs.cwd, 'finish'), '');
      }
      expect(await apply.done).toMatchObject({ code: 0 });
      expect(await store.heldLock?.()).toBeUndefined();
      expect(String(await store.read())).toContain('"slow"');
    });
  });

  test('a kill after any request leaves the old state or the new, and Terraform can read it', async () => {
    const root = await ourRoot('killed');
    await rig.put('killed', PLAIN);
    const theirs = await theirRoot('terraform', 'killed');
    const NODE_OPTIONS = `--require ${resolve('test/support/kill-after-request.cjs')}`;
    const outcomes = new Set();
    for (let step = 1, isKilled = true; isKilled; step++) {
      const [before, after] = [withSerial(BROKEN, step * 10), withSerial(REPAIRED, step * 10 + 1)];
      await rig.put('killed', before);
      const env = { ...root.env, NODE_OPTIONS, KILL_AFTER_REQUEST: String(step) };
      const { signal, code } = await tfdoctor(['fix', '--yes'], { ...root, env });
      isKilled = signal === 'SIGKILL';
      const stored = await rig.get('killed');
      expect(isKilled ? [before, after] : [after], `after request ${step}, with exit ${code}`).toContain(stored);
      if (isKilled) outcomes.add(stored === after ? 'new' : 'old');
      expect(await theirs.run('state', 'pull')).toMatchObject({ code: 0 });
      // Where only one of two locks was left, it clears that one and complains of the other.
      if (await rig.isLocked('killed')) await forceUnlock(theirs);
      expect(await rig.isLocked('killed')).toBe(false);
    }
    expect([...outcomes]).toEqual(['old', 'new']);
  });
});
