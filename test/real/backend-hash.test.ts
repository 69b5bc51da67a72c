import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { backendHash } from '../../src/terraform/backend-hash';
import { initialisedBackend } from '../../src/terraform/root-layout';
import { offlineEnv, terraform, tofu } from '../support/binaries';
import { exec, folder } from '../support/cli';
import { gcsRig } from '../support/rigs/gcs';
import { hcpRig } from '../support/rigs/hcp';

const localRig = () => ({ type: 'local', settings: () => ({ path: 'é "a".tfstate' }), stop() {} });

describe.each([
  ['local', localRig, ['-backend-config=workspace_dir=other']],
  ['gcs', gcsRig, ['-backend-config=prefix=other']],
  ['cloud', () => hcpRig('cloud'), []],
])('%s', async (_, makeRig, args) => {
  const rig = await makeRig();
  afterAll(() => rig.stop());

  test.each([
    ['Terraform', terraform],
    ['Terraform 1.5', () => terraform('1.5.7')],
    ['OpenTofu', tofu],
  ])('our checksum of the block is the one that %s records', async (_, program) => {
    const settings = await rig.settings('hashed');
    const block = rig.type === 'cloud' ? { cloud: settings } : { backend: { [rig.type]: settings } };
    const cwd = folder({ 'main.tf.json': JSON.stringify({ terraform: block }) });
    const { stderr } = await exec(program(), ['init', ...args], { cwd, env: { ...offlineEnv(), ...rig.env } });
    const recorded = initialisedBackend(join(cwd, '.terraform'));
    expect(recorded, stderr).toBeDefined();
    expect(backendHash(rig.type, settings, recorded.settings)).toBe(recorded.hash);
  });
});
