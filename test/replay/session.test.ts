// A provider in this process, which needs no restarts and can return what no SDK would.
import { encode } from '@msgpack/msgpack';
import { describe, expect, test } from 'vitest';
import { PluginDied } from '../../src/provider/plugin';
import { encodeValue, UNKNOWN } from '../../src/provider/values';
import { identityReader } from '../../src/replay/identity';
import { Session } from '../../src/replay/session';
import { parseState } from '../../src/state/parse';
import { parseProvider } from '../../src/terraform/provider-address';
import { parseVersion } from '../../src/terraform/version';
import { widgets } from '../support/acme';
import { stateText } from '../support/states';

const objectType = (members) => ['object', Object.fromEntries([...members].map(([name, { type }]) => [name, type]))];
const LOGIN = new Map([['key', { type: 'string', isWriteOnly: true }]]);
const MEMBERS = new Map([
  ['id', { type: 'string' }],
  ['zone', { type: 'string' }],
  ['tags', { type: ['map', 'string'] }],
  ['login', { type: ['list', objectType(LOGIN)], nesting: 'list', members: LOGIN }],
]);
const TYPE = objectType(MEMBERS);
const IDENTITY = { version: 1, attributes: [{ name: 'name', type: '"string"' }] };
const PANIC = 'panic: runtime error: index out of range [1]\n\ngoroutine 1 [running]:\nacme.up(0x1)\n\t/w.go:4 +0x1\n';

async function replay(resource, { upgrade = (stored) => encodeValue(stored, TYPE), identity, upgradeIdentity } = {}) {
  const identityRequests = [];
  const provider = {
    starts: 1,
    schemaOf: () => ({ version: 0, members: MEMBERS, type: TYPE }),
    identitySchemaOf: async () => identity,
    async upgrade({ isIdentity, version, stored }) {
      if (!isIdentity) return { diagnostics: [], value: upgrade(JSON.parse(stored.json)) };
      identityRequests.push([version, stored.json?.toString()]);
      return { diagnostics: [], identity: null, ...upgradeIdentity?.() };
    },
  };
  const { instances } = parseState(Buffer.from(stateText([resource])), 'test').resources[0];
  return { outcomes: await new Session(provider).replayInstances(instances), identityRequests };
}

describe('instances that differ only in a value', () => {
  const upgrade = (stored) => {
    if (stored.zone?.startsWith('bad')) throw new PluginDied(PANIC, false);
    return encodeValue(stored, TYPE);
  };
  const zones = (length, isBad) =>
    widgets(Array.from({ length }, (_, index) => ({ zone: `${isBad(index) ? 'bad' : 'good'}${index}` })));

  test.each([
    [5, 50],
    [25, 50],
    [20, 2000],
  ])('%i bad ones at the head of %i are not held against the rest', async (bad, all) => {
    const { outcomes } = await replay(
      zones(all, (index) => index < bad),
      { upgrade },
    );
    expect(outcomes.map(({ status }) => status)).toEqual(outcomes.map((_, at) => (at < bad ? 'failed' : 'passed')));
    expect(outcomes.filter(({ isInferred }) => isInferred)).toEqual([]);
  });

  test('are inferred once the probes have all failed', async () => {
    const { outcomes } = await replay(
      zones(50, () => true),
      { upgrade },
    );
    expect(outcomes.filter(({ status, isInferred }) => status === 'failed' && !isInferred).length).toBe(8);
    expect(outcomes.filter(({ isInferred }) => isInferred).length).toBe(42);
  });
});

test.each([
  ['an unknown value', encodeValue({ tags: { secret: UNKNOWN } }, TYPE), ['tags']],
  ['a write-only attribute', encodeValue({ login: [{ key: 'secret' }] }, TYPE), ['login']],
  ['does not fit', { msgpack: encode({ id: 'a', zone: ['secret'], tags: null, login: [] }) }, undefined],
  ['does not fit', { msgpack: encode({ id: 'a' }) }, undefined],
])('a result is refused for %s', async (title, value, path) => {
  const { outcomes } = await replay(widgets([{}]), { upgrade: () => value });
  expect(outcomes).toMatchObject([{ failure: { kind: 'error', title: expect.stringContaining(title) } }]);
  expect(outcomes[0].failure.path).toEqual(path);
  expect(JSON.stringify(outcomes)).not.toContain('secret');
});

describe('an identity', () => {
  const stored = (identity, version) => widgets([{}], { identity, identity_schema_version: version });

  test.each([
    ['fits', { name: 'a' }, 1, IDENTITY, undefined],
    ['is absent', undefined, 1, IDENTITY, undefined],
    ['has an unknown attribute', { name: 'a', region: 'b' }, 1, IDENTITY, 'identity'],
    ['has a wrong type', { name: ['a'] }, 1, IDENTITY, 'identity'],
    ['is no object', 'a', 1, IDENTITY, 'identity'],
    ['is newer', { name: 'a' }, 2, IDENTITY, 'newer-schema'],
    ['is absent, with a newer version', undefined, 1, undefined, 'newer-schema'],
    ['is of a type that has none', { name: 'a' }, 0, undefined, undefined],
  ])('that %s is judged without a call', async (_, value, version, identity, kind) => {
    const { outcomes, identityRequests } = await replay(stored(value, version), { identity });
    expect([outcomes[0].failure?.kind, identityRequests]).toEqual([kind, []]);
  });

  test('is upgraded if it is older, and also if it is missing', async () => {
    const older = await replay(stored(7, 0), { identity: IDENTITY });
    expect(older).toEqual({ outcomes: [{ status: 'passed' }], identityRequests: [[0, '7']] });
    const upgradeIdentity = () => ({ diagnostics: [{ severity: 1, summary: 'Unable to read', detail: '' }] });
    expect(await replay(widgets([{}]), { identity: IDENTITY, upgradeIdentity })).toMatchObject({
      outcomes: [{ failure: { kind: 'identity' } }],
      identityRequests: [[0, undefined]],
    });
  });

  test('may have an unknown attribute under OpenTofu', async () => {
    const resource = stored({ name: 'a', region: 'b' }, 1);
    const provider = 'provider["registry.opentofu.org/acme/acme"]';
    expect((await replay({ ...resource, provider }, { identity: IDENTITY })).outcomes).toEqual([{ status: 'passed' }]);
  });

  test('must be known after its upgrade', async () => {
    const value = encodeValue({ name: UNKNOWN }, ['object', { name: 'string' }]);
    const upgradeIdentity = () => ({ identity: { value } });
    const { outcomes } = await replay(stored({ old: 'a' }, 0), { identity: IDENTITY, upgradeIdentity });
    expect(outcomes).toMatchObject([{ failure: { kind: 'identity', path: ['identity', 'name'] } }]);
  });

  test('is left alone where the program that reads the state knows none', () => {
    const [terraform, tofu] = ['acme/acme', 'registry.opentofu.org/acme/acme'].map(parseProvider);
    expect(identityReader(terraform, undefined)({ hasIdentity: false })).toBe(true);
    expect(identityReader(terraform, parseVersion('1.5.7'))({ hasIdentity: true })).toBe(false);
    expect(identityReader(tofu, undefined)({ hasIdentity: false })).toBe(false);
  });
});
