import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { offlineEnv, terraform, tofu } from '../support/binaries';
import { CLI, exec, folder, reportOf, start, tfdoctor, until } from '../support/cli';
import { s3Rig } from '../support/rigs/s3';
import { CANARY, lockFile, stateText } from '../support/states';
import { converse } from '../support/terminal';
import { localRoot, widget } from '../support/widgets';

const [YES, NO] = ['y\r', 'n\r'];

describe('in a terminal', () => {
  const secretive = () => localRoot([widget('a', { size: 1, token: CANARY })]);

  /** An editor that runs `script` on the file, and the directory for temporary files that it should be given. */
  function editorThat(script) {
    const [home, TMPDIR] = [folder({ 'my editor': script }), folder()];
    const env = { EDITOR: `sh '${join(home, 'my editor')}'`, TMPDIR, NOTES: join(home, 'notes') };
    return { env, notes: () => readFileSync(env.NOTES, 'utf8'), leftovers: () => readdirSync(TMPDIR) };
  }

  test.each([
    [NO, 1, 1],
    ['\u0003', 130, 1],
    [YES, 0, 2],
  ])('edit shows the change and asks: %j', async (answer, status, size) => {
    const root = secretive();
    const { code, screen } = await converse(['edit', 'acme_widget.a', '--set', 'size=2'], [answer], {
      cwd: root.target,
    });
    expect([code, root.instance().attributes.size]).toEqual([status, size]);
    expect(screen).toContain('~ size: (number) -> (number)');
  });

  test('the editor gets the terminal and a private file, which is removed with its swap file', async () => {
    const root = secretive();
    const { env, notes, leftovers } = editorThat(
      `[ -t 0 ] && [ -t 1 ] && stat -c %a "$1" "$(dirname "$1")" > "$NOTES" && sed -i.swp 's/"size": 1/"size": 2/' "$1"`,
    );
    const { code, screen } = await converse(['edit', 'acme_widget.a'], [YES], { cwd: root.target, env });
    expect([code, notes(), leftovers()]).toEqual([0, '600\n700\n', []]);
    expect(root.read()).toBe(stateText([widget('a', { size: 2, token: CANARY })], { serial: 8 }));
    expect(screen).not.toContain(CANARY);
  });

  test('a slip in the editor can be corrected', async () => {
    const root = secretive();
    const { env, leftovers } = editorThat(`sed -i 's/"size": oops/"size": 3/; s/"size": 1/"size": oops/' "$1"`);
    const { screen } = await converse(['edit', 'acme_widget.a'], [YES, YES], { cwd: root.target, env });
    expect([root.instance().attributes.size, leftovers()]).toEqual([3, []]);
    expect(screen).toContain('not valid JSON at line 5');
  });

  test('an editor that fails writes nothing', async () => {
    const root = secretive();
    const { env, leftovers } = editorThat(`sed -i 's/"size": 1/"size": 2/' "$1"; exit 1`);
    const { code } = await converse(['edit', 'acme_widget.a', '--yes'], [], { cwd: root.target, env });
    expect([code, root.read(), leftovers()]).toEqual([1, root.original, []]);
  });

  test('a signal ends the editor and removes its file', async () => {
    const root = secretive();
    const { env, leftovers } = editorThat('touch "$NOTES"; exec sleep 600');
    const { child, done } = start(process.execPath, [CLI, 'edit', 'acme_widget.a', '--yes'], { cwd: root.target, env });
    await until(() => existsSync(env.NOTES), 'the editor');
    child.kill('SIGTERM');
    expect([(await done).code, leftovers()]).toEqual([143, []]);
  });

  test('restore shows the difference before it asks', async () => {
    const root = secretive();
    await tfdoctor(['edit', 'acme_widget.a', '--unset', 'token', '--yes'], { cwd: root.target });
    const { screen } = await converse(['restore'], [YES], { cwd: root.target });
    expect(screen).toMatch(/~ token: \(absent\) -> \(string\).*Write this to/s);
    expect([root.instance().attributes.token, screen.includes(CANARY)]).toEqual([CANARY, false]);
  });

  test('restore offers the newest version for a damaged state', async () => {
    const whole = stateText([widget('a')]);
    const root = localRoot(whole.slice(0, 150), { 'terraform.tfstate.backup': whole });
    const { screen } = await converse(['restore'], [YES], { cwd: root.target });
    expect([screen, root.resources()]).toEqual([expect.stringContaining('is damaged'), [widget('a')]]);
  });
});

describe('with Terraform', () => {
  function realRoot() {
    const env = offlineEnv('hashicorp/random@3.1.0', 'hashicorp/random@3.9.0');
    const cwd = folder({ 'main.tf': 'resource "random_password" "db" { length = 20 }\n' });
    const run = async (...args) => {
      const { code, stdout, stderr } = await exec(terraform(), args, { cwd, env });
      expect(code, stdout + stderr).toBe(0);
    };
    const use = (version) => {
      writeFileSync(join(cwd, '.terraform.lock.hcl'), lockFile({ 'hashicorp/random': version }));
      return run('init');
    };
    return { cwd, env, run, use, read: () => readFileSync(join(cwd, 'terraform.tfstate'), 'utf8') };
  }

  async function afterBadBump(...applyArgs) {
    const root = realRoot();
    await root.use('3.1.0');
    await root.run('apply', '-auto-approve');
    writeFileSync(join(root.cwd, 'more.tf'), 'resource "random_pet" "since" {}\n');
    await root.use('3.9.0');
    await root.run('apply', '-auto-approve', ...applyArgs);
    await root.use('3.1.0');
    return root;
  }

  test('after a rollback the old provider plans no change', async () => {
    const root = await afterBadBump();
    expect((await reportOf(['fix', '--replay', '--yes', '--unsafe'], root)).code).toBe(0);
    await root.run('plan', '-detailed-exitcode');
  });

  test('a password that was replaced is not rolled back', async () => {
    const root = await afterBadBump('-replace=random_password.db');
    const before = root.read();
    const { code, findings } = await reportOf(['fix', '--replay', '--yes', '--unsafe'], root);
    expect([code, root.read()]).toEqual([2, before]);
    expect(findings[0].detail).toContain('differs in result');
  });

  test('restore --address undoes a `state rm`, and a forecast refuses an edit that would replace', async () => {
    const root = realRoot();
    await root.use('3.9.0');
    await root.run('apply', '-auto-approve');
    await root.run('state', 'rm', 'random_password.db');
    expect((await tfdoctor(['restore', '--address', 'random_password.db', '--yes'], root)).code).toBe(0);
    await root.run('plan', '-detailed-exitcode');
    const before = root.read();
    const { stderr } = await tfdoctor(['edit', 'random_password.db', '--set', 'length=9', '--forecast', '--yes'], root);
    expect([stderr, root.read()]).toEqual([
      expect.stringContaining('would replace or destroy random_password.db'),
      before,
    ]);
  });
});

test("an object in S3 that was cut short or emptied is recovered from the bucket's versions", async () => {
  const rig = await s3Rig({ hasTable: true });
  try {
    const whole = stateText([widget('a')]);
    for (const [name, damaged] of Object.entries({ cut: whole.slice(0, 200), emptied: '' })) {
      for (const version of [stateText([], { serial: 6 }), whole, damaged]) await rig.put(name, version);
      const cwd = folder({ 'main.tf.json': JSON.stringify({ terraform: { backend: { s3: rig.settings(name) } } }) });
      const { stderr } = await tfdoctor(['restore', '--yes', '--force'], { cwd, env: rig.env });
      expect([stderr, await rig.get(name)]).toEqual(['', stateText([widget('a')], { serial: 8 })]);
    }
  } finally {
    await rig.stop();
  }
});

test('an encrypted state is edited, compared and restored, and nothing is left in clear', async () => {
  const encryption = `
    key_provider "pbkdf2" "k" {
      passphrase = "a made-up passphrase"
      iterations = 200000
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    state { method = method.aes_gcm.m }`;
  const main = `terraform {\nencryption {${encryption}\n}\n}\nresource "terraform_data" "a" { input = "${CANARY}" }\n`;
  const root = { cwd: folder({ 'main.tf': main }), env: offlineEnv() };
  await exec(tofu(), ['apply', '-auto-approve'], root);
  const consent = ['--yes', '--allow-unguarded-write'];
  const edited = await tfdoctor(['edit', 'terraform_data.a', '--set', 'input.value="new"', ...consent], root);
  const [, backup] = /The backup is (\S+)\. /.exec(edited.stdout) ?? [];
  expect((await tfdoctor(['diff', backup], root)).stdout, edited.stderr).toContain('~ input:');
  expect((await tfdoctor(['restore', ...consent], root)).stdout).toContain('Restored');
  expect((await exec(tofu(), ['plan', '-detailed-exitcode'], root)).code).toBe(0);
  const states = readdirSync(root.cwd).filter((name) => name.includes('tfstate'));
  expect(states.filter((name) => readFileSync(join(root.cwd, name), 'utf8').includes(CANARY))).toEqual([]);
});
