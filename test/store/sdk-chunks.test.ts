// The built command and library, which load the vendors' SDKs from dist/sdk.
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { runCompiled } from '../../src/support/compiled';
import { awsHome } from '../support/aws-identities';
import { awsStandIn, signerOf } from '../support/aws-stand-in';
import { exec, folder, tfdoctor } from '../support/cli';

const aws = await awsStandIn();
afterAll(aws.stop);
const { settings, env } = awsHome(aws.url);
const rootWith = (more) =>
  folder({ 'main.tf.json': JSON.stringify({ terraform: { backend: { s3: { ...settings, ...more } } } }) });

test('every chunk loads', () => {
  const names = readdirSync('dist/sdk').flatMap((file) => /^(.*)\.js$/.exec(file)?.[1] ?? []);
  expect(names).toContain('s3-sdk');
  for (const name of names)
    expect(Object.values(runCompiled(resolve('dist'), `sdk/${name}`, 'all')), name).not.toContain(undefined);
});

test.each([
  ['role', 'named+first'],
  ['sso', 'sso'],
])('the command signs in with the profile %s, and the SDK prints nothing', async (profile, signer) => {
  expect(await tfdoctor(['check'], { cwd: rootWith({ profile }), env })).toMatchObject({ code: 0, stderr: '' });
  expect(signerOf(aws.requests.at(-1))).toBe(signer);
});

test('the library signs in from its `env` option', async () => {
  const options = { targets: [rootWith({})], env: { ...env, AWS_PROFILE: 'chained' } };
  const program = `require(${JSON.stringify(resolve('.'))}).check(${JSON.stringify(options)})
    .then(({ targets: [{ error, lineage }] }) => console.log(error ?? lineage))`;
  const own = { AWS_ACCESS_KEY_ID: 'own', AWS_SECRET_ACCESS_KEY: 'made-up', AWS_EC2_METADATA_DISABLED: 'true' };
  expect(await exec(process.execPath, ['-e', program], { env: own })).toMatchObject({ stdout: 'one\n', stderr: '' });
  expect(signerOf(aws.requests.at(-1))).toBe('named+first+second');
});

test('their licences are shipped', () => {
  const lines = readFileSync('dist/THIRD-PARTY-LICENSES.txt', 'utf8').split('\n');
  expect(lines).toEqual(expect.arrayContaining(['@smithy/signature-v4', '@azure/identity', 'google-auth-library']));
});
