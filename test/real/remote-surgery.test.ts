// One bad afternoon on each backend that keeps versions, with the real Terraform as the judge.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { offlineEnv, terraform } from '../support/binaries';
import { exec, folder, tfdoctor } from '../support/cli';
import { openBackend } from '../support/direct';
import { azurermRig } from '../support/rigs/azurerm';
import { gcsRig } from '../support/rigs/gcs';
import { hcpRig } from '../support/rigs/hcp';
import { httpRig } from '../support/rigs/http';
import { s3Rig } from '../support/rigs/s3';
import { CANARY, lockFile, stateText } from '../support/states';
import { widget } from '../support/widgets';

const RIGS = { azurerm: azurermRig, cloud: () => hcpRig('cloud'), gcs: gcsRig, http: httpRig, s3: () => s3Rig() };

const withoutSerial = (text) => text.replace(/"serial": \d+/, '');
const passwordIn = (text) =>
  JSON.parse(text).resources.find(({ name }) => name === 'db').instances[0].attributes.result;

describe.each(Object.keys(RIGS))('%s', (label) => {
  let rig: Awaited<ReturnType<typeof httpRig>>;
  beforeAll(async () => {
    rig = await RIGS[label]();
  });
  afterAll(() => rig?.stop());

  async function rootFor(name, files = {}) {
    const settings = await rig.settings(name);
    const block = rig.type === 'cloud' ? { cloud: settings } : { backend: { [rig.type]: settings } };
    const cwd = folder({ 'backend.tf.json': JSON.stringify({ terraform: block }), ...files });
    const offline = offlineEnv('hashicorp/random@3.1.0', 'hashicorp/random@3.9.0');
    const env = { ...offline, ...rig.env, XDG_STATE_HOME: folder(), TMPDIR: folder() };
    const succeed = async (running) => {
      const { code, stdout, stderr } = await running;
      expect(code, stdout + stderr).toBe(0);
      return stdout + stderr;
    };
    const theirs = (...args) => succeed(exec(terraform(), args, { cwd, env: { ...env, TMPDIR: folder() } }));
    const ours = (...args) => succeed(tfdoctor(args, { cwd, env }));
    const use = (version) => {
      writeFileSync(join(cwd, '.terraform.lock.hcl'), lockFile({ 'hashicorp/random': version }));
      return theirs('init');
    };
    return { cwd, env, theirs, ours, use, read: () => rig.get(name) };
  }

  test('a bad bump is rolled back, an edit is undone, and a forgotten resource comes back', async () => {
    const { cwd, env, theirs, ours, use, read } = await rootFor('bump', {
      'main.tf': 'resource "random_password" "db" { length = 20 }\n',
    });
    await use('3.1.0');
    await theirs('apply', '-auto-approve');
    const password = passwordIn(await read());
    writeFileSync(join(cwd, 'more.tf'), 'resource "random_pet" "since" {}\n');
    await use('3.9.0');
    await theirs('apply', '-auto-approve');
    await use('3.1.0');
    const said = [await ours('fix', '--replay', '--yes', '--unsafe')];

    const rolledBack = await read();
    said.push(await ours('edit', 'random_password.db', '--set', `result="${CANARY}"`, '--yes'));
    expect(withoutSerial(await read())).toBe(withoutSerial(rolledBack).replace(/("result": )".*"/, `$1"${CANARY}"`));
    said.push(await ours('restore', '--yes'));
    expect(withoutSerial(await read())).toBe(withoutSerial(rolledBack));

    await theirs('state', 'rm', 'random_password.db');
    const [, before] = (await ours('restore', '--list')).match(/version:\S+/g);
    expect((await tfdoctor(['diff', before], { cwd, env })).stdout).toMatch(/random_p/);
    said.push(await ours('restore', '--address', 'random_password.db', '--yes'));
    await theirs('plan', '-detailed-exitcode');
    expect(passwordIn(await read())).toBe(password);
    expect([password, CANARY].filter((secret) => said.join().includes(secret))).toEqual([]);
    expect([await rig.isLocked('bump'), readdirSync(env.TMPDIR)]).toEqual([false, []]);
  });

  // The http backend finds its versions by the serial of the current one, and HCP Terraform stores no damaged state.
  test.skipIf(['http', 'cloud'].includes(label))('a state that was cut short is recovered', async () => {
    const { ours, read } = await rootFor('cut');
    const whole = stateText([widget('a')]);
    await rig.put('cut', whole);
    await rig.blob?.('cut').createSnapshot();
    await rig.put('cut', whole.slice(0, 200));
    await ours('restore', '--yes', '--force');
    expect(withoutSerial(await read())).toBe(withoutSerial(whole));
  });

  test.runIf(['s3', 'gcs'].includes(label))(
    'a state that was deleted is recovered, unless another has come',
    async () => {
      const { cwd, env, ours, read } = await rootFor('gone');
      const remove = () =>
        rig.s3?.deleteObject({ Bucket: 'states', Key: 'gone.tfstate' }) ?? rig.storage.remove('gone/default.tfstate');
      const whole = stateText([widget('a')]);
      await rig.put('gone', whole);
      await remove();
      expect((await tfdoctor(['restore', '--yes'], { cwd, env })).stderr).toContain('is empty or was deleted');
      await ours('restore', '--yes', '--force');
      expect(await read()).toBe(stateText([widget('a')], { serial: 8 }));

      await remove();
      const locked = await (
        await (await openBackend(rig.type, rig.settings('gone'), rig.env)).store('default').writer()
      ).lock();
      expect(await locked.holds(Buffer.of())).toBe(true);
      await rig.put('gone', 'theirs');
      await expect(locked.write(Buffer.from(whole)).finally(locked.unlock)).rejects.toThrow('has changed since');
      expect(await read()).toBe('theirs');
    },
  );
});
