import { expect, onTestFinished, test } from 'vitest';
import { check } from '../../src/commands/check';
import { httpBackend } from '../support/backends';
import { ENV, folder } from '../support/cli';
import { openBackend } from '../support/direct';
import { gcsRig } from '../support/rigs/gcs';

test('an object of 0 bytes is a wiped state, and not a missing one', async () => {
  const rig = await gcsRig();
  onTestFinished(() => rig.stop());
  rig.storage.put('app/default.tfstate', '');
  const backend = await openBackend('gcs', rig.settings('app'), rig.env);
  expect(await backend.store('default').read()).toEqual(Buffer.of());
});

test('an empty answer from an http backend means that there is no state yet', async () => {
  const { settings, states, stop } = await httpBackend();
  onTestFinished(() => void stop());
  states.set('/app', '');
  const root = folder({ 'main.tf': `terraform {\nbackend "http" {\n${settings('app')}\n}\n}\n` });
  expect((await check({ targets: [root], env: ENV })).targets).toMatchObject([{ noState: true }]);
});
