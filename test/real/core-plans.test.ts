// The core faults that load, and show only at init or in a plan; and the cures that their rules advise.
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { offlineEnv } from '../support/binaries';
import { exec, folder, reportOf } from '../support/cli';

const env = { ...offlineEnv('hashicorp/random@3.9.0'), TF_CLI_ARGS: '-no-color', TF_INPUT: '0' };
const WEB = 'resource "random_pet" "web" {}\n';

describe.each([
  ['terraform', 'registry.terraform.io'],
  ['tofu', 'registry.opentofu.org'],
])('%s', (program, host) => {
  /** An initialised root with the broken state of a core rule. */
  async function rootWith(slug, configuration) {
    const cwd = folder({ 'main.tf': configuration });
    const run = async (...args) => {
      const { stdout, stderr } = await exec(program, args, { cwd, env });
      return (stdout + stderr).replace(/\s+/g, ' ');
    };
    expect(await run('init')).toContain('successfully initialized');
    copyFileSync(`fixtures/core/${slug}/broken.tfstate`, join(cwd, 'terraform.tfstate'));
    return { cwd, run };
  }

  test('a dependency cycle survives -refresh-only, and an apply cures it', async () => {
    const { run } = await rootWith('dependency-cycle', `${WEB}resource "random_pet" "db" {}\n`);
    const replaceBoth = () => run('plan', '-replace=random_pet.web', '-replace=random_pet.db');
    expect(await run('apply', '-refresh-only', '-auto-approve')).toContain('Apply complete');
    expect(await replaceBoth()).toContain('Error: Cycle');
    expect(await run('apply', '-auto-approve')).toContain('0 added, 0 changed, 0 destroyed');
    expect(await replaceBoth()).not.toContain('Error');
  });

  test('the suggested command cures a legacy provider address', async () => {
    const { cwd, run } = await rootWith('legacy-provider-address', WEB);
    const [{ snippet }] = (await reportOf(['check', cwd])).findings;
    expect(await run('init')).toContain('Invalid legacy provider address');
    const [command, ...args] = snippet.split(' ');
    expect(command).toBe(program);
    await run(...args.toSpliced(2, 0, '-auto-approve'));
    expect(readFileSync(join(cwd, 'terraform.tfstate'), 'utf8')).toContain(`${host}/hashicorp/random`);
    expect(await run('plan')).toContain('No changes');
  });

  test('null attributes plan the object again', async () => {
    const { run } = await rootWith('missing-attributes', WEB);
    expect(await run('plan')).toContain('1 to add');
  });

  test('flat attributes fail under the plugin framework', async () => {
    const { run } = await rootWith('flat-attributes', WEB);
    expect(await run('plan')).toContain('flatmap states cannot be unmarshaled');
  });

  test('a tainted instance is replaced', async () => {
    const { run } = await rootWith('tainted-instance', WEB);
    expect(await run('plan')).toContain('is tainted, so');
  });

  test('a deposed object is planned for destruction', async () => {
    const { run } = await rootWith('deposed-object', WEB);
    expect(await run('plan')).toContain('0 to add, 0 to change, 1 to destroy');
  });
});
