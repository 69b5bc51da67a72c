import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { openDirect } from '../../src/store/direct/open';
import { awsHome, identityTable } from '../support/aws-identities';
import { awsStandIn } from '../support/aws-stand-in';
import { openBackend } from '../support/direct';

const aws = await awsStandIn();
const base = awsHome(aws.url);
afterAll(aws.stop);
afterEach(() => vi.unstubAllEnvs());

async function signer(settings, env, more = {}) {
  const options = { root: base.home, ...more };
  const backend = await openBackend('s3', { ...base.settings, ...settings }, { ...base.env, ...env }, options);
  return JSON.parse(String(await backend.store('default').read())).outputs.signer.value;
}

test.each(identityTable(aws.url, base.home))('$title', async ({ settings, env, expected }) => {
  // The SDK finds the token of single sign-on only through this process's environment.
  if (expected === 'sso') for (const [name, value] of Object.entries(base.env)) vi.stubEnv(name, value);
  if (typeof expected === 'string') expect(await signer(settings, env)).toBe(expected);
  else await expect(signer(settings, env)).rejects.toThrow(expected);
});

test("this process's own environment is not used", async () => {
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'of-the-process');
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'made-up');
  vi.stubEnv('AWS_ENDPOINT_URL_S3', 'http://127.0.0.1:9');
  vi.stubEnv('AWS_USE_FIPS_ENDPOINT', 'true');
  expect(await signer({}, { AWS_PROFILE: 'named' })).toBe('named');
});

test('the older role_arn is assumed, and so is each of a list of roles', async () => {
  const [first, second] = ['first', 'second'].map((role) => ({ role_arn: `arn:aws:iam::1:role/${role}` }));
  expect(await signer({ profile: 'named', ...first }, {})).toBe('named+first');
  expect(await signer({ profile: 'named', assume_role: [first, second] }, {})).toBe('named+first+second');
});

test.each([
  [{ profile: 'mfa' }, /asks for an MFA code/],
  [{ profile: 'sso' }, /single sign-on/],
  [{ use_legacy_workflow: true }, /"use_legacy_workflow" is not supported/],
  [{ profile: 'named', assume_role: { role_arn: 'x', new_option: 1 } }, /"assume_role.new_option"/],
])('%j is left to the CLI', async (settings, reason) => {
  const request = { type: 's3', settings: { ...base.settings, ...settings }, env: base.env, root: base.home };
  expect(await openDirect(request)).toEqual({ whyNot: expect.stringMatching(reason) });
});

test('a sign-in that fails in 20 roots is tried once, and has one text', async () => {
  const [run, before] = [{}, aws.requests.length];
  const settings = { profile: 'named', assume_role: { role_arn: 'arn:aws:iam::1:role/denied' } };
  const failures = Array.from({ length: 20 }, (_, i) =>
    signer({ ...settings, key: `r${i}` }, {}, { run, root: `${base.home}/r${i}` }).catch(({ message }) => message),
  );
  expect([...new Set(await Promise.all(failures))]).toEqual([expect.stringMatching(/^cannot sign in to AWS/)]);
  expect(aws.requests.length - before).toBe(1);
});
