// A provider that refuses its made-up settings stays unconfigured without a word, so each is tried here.
import { expect, onTestFinished, test } from 'vitest';
import { ProviderPool } from '../../src/plan/proxy/pool';
import { madeUpFor } from '../../src/provider/made-up';
import { madeUpSettings } from '../../src/provider/made-up/settings';
import { StandIn } from '../../src/provider/made-up/stand-in';
import { decodeReply, encodeRequest } from '../../src/provider/messages';
import { firstError } from '../../src/provider/protocol';
import { encodeValue } from '../../src/provider/values';
import { parseProvider } from '../../src/terraform/provider-address';
import { providerBinary } from '../support/binaries';

const SMALL = [
  'vault 3.0.1',
  'vault 5.9.0',
  'helm 2.17.0',
  'helm 3.1.2',
  'kubernetes 2.38.0',
  'kubernetes 3.1.0',
  'azuread 3.0.0',
];
const LARGE = ['aws 5.31.0', 'aws 6.46.0', 'google 4.41.0', 'google 5.42.0', 'azurerm 3.62.1', 'azurerm 4.74.0'];

test.each([...SMALL, ...(process.env.ALL_PROVIDERS ? LARGE : [])])('%s accepts its made-up settings', async (name) => {
  const [type, version] = name.split(' ');
  const standIn = await StandIn.start(madeUpFor(parseProvider(type)));
  const isolation = { kind: 'isolated', env: standIn.env, ports: standIn.ports };
  const pool = await ProviderPool.open({
    build: { name, binary: providerBinary(type, version) },
    isolation,
    seconds: 60,
  });
  onTestFinished(() => {
    pool.stop();
    standIn.close();
  });
  const schema = pool.schemas.provider;
  const config = encodeValue(madeUpSettings(standIn, schema.members), schema.type);
  const { reply } = await pool.configure(encodeRequest('ConfigureProvider', { terraformVersion: '1.15.5', config }));
  expect(firstError(decodeReply('ConfigureProvider', reply).diagnostics)).toBeUndefined();
});
