// Local writes beside the real programs, and on real file systems that refuse them.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { parseState } from '../../src/state/parse';
import { lockState } from '../../src/store/local/state-lock';
import { offlineEnv } from '../support/binaries';
import { CLI, exec, folder, start, tfdoctor, until } from '../support/cli';
import { brokenRoot, isBroken, KUBECTL, secret, stateText } from '../support/states';

const CONFIGURATION = `terraform {
  required_providers {
    kubectl = { source = "registry.terraform.io/alekc/kubectl" }
  }
}
resource "terraform_data" "slow" {
  provisioner "local-exec" { command = "touch started; while [ ! -e go ]; do sleep 0.1; done" }
}`;

describe.each(['terraform', 'tofu'])('%s', (cli) => {
  async function initialised() {
    const cwd = folder({ 'main.tf': CONFIGURATION, 'terraform.tfstate': stateText([secret()]) });
    const options = { cwd, env: offlineEnv('alekc/kubectl@2.1.3') };
    expect((await exec(cli, ['init'], options)).code).toBe(0);
    return {
      options,
      file: join(cwd, 'terraform.tfstate'),
      apply: () => start(cli, ['apply', '-auto-approve', '-target=terraform_data.slow', '-lock-timeout=60s'], options),
      fix: (...args) => tfdoctor(['fix', '--yes', ...KUBECTL, ...args], options),
      go: () => writeFileSync(join(cwd, 'go'), ''),
    };
  }

  test('an apply that waits for our lock and our repair both survive', async () => {
    const { options, file, apply, go } = await initialised();
    go();
    // The repair stops for a while in the middle of its write, with the lock held.
    const pause = folder({
      'pause.cjs': `const fs = require('node:fs'); const { renameSync } = fs;
      fs.renameSync = (...args) => { fs.writeFileSync('paused', ''); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4000); renameSync(...args); };`,
    });
    const repair = tfdoctor(['fix', '--yes', ...KUBECTL], {
      ...options,
      env: { NODE_OPTIONS: `--require ${pause}/pause.cjs` },
    });
    await until(() => existsSync(join(options.cwd, 'paused')), 'the repair');
    const applied = await apply().done;
    expect([(await repair).code, applied.code], applied.stderr).toEqual([0, 0]);
    expect(applied.stdout).toContain('Acquiring state lock');
    const stored = readFileSync(file, 'utf8');
    expect([isBroken(stored), stored.includes('terraform_data')]).toEqual([false, true]);
  });

  test('a repair that waits for an apply does not undo it', async () => {
    const { options, file, apply, fix, go } = await initialised();
    const { done } = apply();
    await until(() => existsSync(join(options.cwd, 'started')), 'the apply');
    expect((await fix()).stderr).toMatch(/is locked by .* \(apply/);
    const waiting = fix('--lock-timeout', '60s');
    await sleep(1000);
    go();
    await Promise.all([done, waiting]);
    expect((await fix()).code).toBe(0);
    const stored = readFileSync(file, 'utf8');
    expect([isBroken(stored), parseState(Buffer.from(stored), '').instanceCount]).toEqual([false, 2]);
  });

  test('is kept out by our lock, and refuses a half-written state', async () => {
    const { options, file } = await initialised();
    const lock = lockState(file);
    expect((await exec(cli, ['state', 'rm', 'kubectl_manifest.token'], options)).stderr).toContain(
      'Error acquiring the state lock',
    );
    lock.release();
    writeFileSync(file, `!${stateText([secret()]).slice(1)}`);
    expect((await exec(cli, ['state', 'list'], options)).code).toBe(1);
  });
});

describe('a file system that refuses', () => {
  /** Runs a repair on a copy of the root in a small tmpfs, after `prepare`. Prints the state and the files left. */
  async function repairAfter(prepare, resources, runner = '') {
    const { root, original } = brokenRoot(resources);
    const script = `mount -t tmpfs -o size=256k none "$1" && cp -a "$2/." "$1" && cd "$1" && ${prepare}
      ${runner} "$3" "$4" fix --yes >/dev/null; echo "$?"; ls -A | grep -c 'tfdoctor\\|lock.info'; cat terraform.tfstate`;
    const { stdout, stderr } = await exec('unshare', [
      '-rm',
      'sh',
      '-c',
      script,
      'sh',
      folder(),
      root,
      process.execPath,
      CLI,
    ]);
    return { stdout, stderr, unharmed: `1\n0\n${original}` };
  }
  const withoutPowers = 'setpriv --bounding-set=-dac_override';

  test.each([
    ['a full disk', 'cat /dev/zero >filler 2>/dev/null', 'the disk is full'],
    [
      'room for the lock but not the backup',
      'cat /dev/zero >filler 2>/dev/null; truncate -s -8192 filler',
      'cannot save a backup',
    ],
    ['a read-only mount', 'mount -o remount,ro,bind "$1"', 'read-only'],
    ['a read-only file', 'chmod 444 terraform.tfstate', 'permission denied', withoutPowers],
    ['a read-only directory', 'chmod 555 .', 'permission denied', withoutPowers],
  ])('%s leaves the old state and nothing else', async (_, prepare, cause, runner) => {
    const { stdout, stderr, unharmed } = await repairAfter(
      prepare,
      Array.from({ length: 40 }, (_, at) => secret(`s${at}`)),
      runner,
    );
    expect(stderr).toContain(cause);
    expect(stdout).toBe(unharmed);
  });
});
