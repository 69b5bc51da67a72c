import { once } from 'node:events';
import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { check } from '../../src/commands/check';
import { backendIdentity } from '../../src/store/through-cli/backup-identity';
import { stateIn } from '../../src/store/through-cli/store';
import { UserCli } from '../../src/terraform/user-cli';
import { httpBackend } from '../support/backends';
import { folder } from '../support/cli';
import { CANARY, secret, stateText } from '../support/states';

const STATE = stateText([secret()]);
const block = (type, settings = '') => `terraform {\n  backend "${type}" {\n${settings}\n  }\n}\n`;
const initialised = (type, config, hash = 1) => ({
  '.terraform/terraform.tfstate': JSON.stringify({ version: 3, backend: { type, config, hash } }),
});
/** With no PATH, no Terraform can be found. */
const targetsIn = async (root, { env = {}, ...options } = {}) =>
  (await check({ targets: [root], providers: ['alekc/kubectl@2.0.4'], env, ...options })).targets;
const targetOf = async (files, options) => (await targetsIn(folder(files), options))[0];
const FOUND = { findings: [{ severity: 'error' }] };

describe('"no state yet"', () => {
  test('is said where the state would be and is not', async () => {
    expect(await targetOf({ 'main.tf': block('local', 'path = "states/a.tfstate"') })).toMatchObject({ noState: true });
  });

  test.each([
    ['an unset variable', { 'main.tf': `variable "a" {}\n${block('local', 'path = var.a')}` }, 'cannot be evaluated'],
    ['workspaces that are a file', { 'main.tf': '', 'terraform.tfstate.d': '' }, 'cannot list the workspaces'],
    ['a path through a file', { 'main.tf': block('local', 'path = "a/b"'), a: '' }, 'not a directory'],
    ['a missing settings file', { 'main.tf': block('local') }, 'cannot read', { backendConfig: ['eu.tfbackend'] }],
  ])('is not said of %s', async (_, files, error, options) => {
    expect((await targetOf(files, options)).error).toContain(error);
  });

  test.skipIf(process.platform === 'win32')('is not said of a link that leads nowhere', async () => {
    const root = folder({ 'main.tf': '' });
    symlinkSync(join(root, 'unmounted/a.tfstate'), join(root, 'terraform.tfstate'));
    expect((await targetsIn(root))[0].error).toContain('cannot read');
  });

  test.skipIf(!process.getuid?.())('is not said of a closed directory', async () => {
    const root = folder({ 'main.tf': block('local', 'path = "closed/a"'), 'closed/a': STATE });
    chmodSync(join(root, 'closed'), 0);
    const [target] = await targetsIn(root);
    chmodSync(join(root, 'closed'), 0o700);
    expect(target.error).toContain('permission denied');
  });
});

describe('workspaces', () => {
  const named = { 'main.tf': '', 'terraform.tfstate.d/eu/terraform.tfstate': STATE };

  test('a default one without a state is neither a target nor a gap beside named ones', async () => {
    expect(await targetsIn(folder(named), { allWorkspaces: true })).toMatchObject([{ workspace: 'eu', ...FOUND }]);
    const selected = await targetOf(named, { env: { TF_WORKSPACE: 'eu' } });
    expect(selected.coverage.workspacesNotExamined).toBeUndefined();
  });

  test('a default one with a state is both', async () => {
    const files = { ...named, 'terraform.tfstate': STATE };
    expect(await targetsIn(folder(files), { allWorkspaces: true })).toHaveLength(2);
    expect((await targetOf(files, { env: { TF_WORKSPACE: 'eu' } })).coverage.workspacesNotExamined).toEqual([
      'default',
    ]);
  });

  test('a new one is an error unless it is allowed, and is not created', async () => {
    const root = folder(named);
    expect((await targetsIn(root, { workspace: 'us' }))[0].error).toContain('has no workspace "us"');
    expect(await targetsIn(root, { workspace: 'us', allowNewWorkspace: true })).toMatchObject([{ noState: true }]);
    expect(existsSync(join(root, 'terraform.tfstate.d/us'))).toBe(false);
  });
});

describe('an earlier init', () => {
  const earlier = { ...initialised('local', { path: 'old', workspace_dir: null }), old: stateText([]) };

  test.each([
    ['another path', { 'main.tf': block('local', 'path = "new"'), new: STATE }],
    ['no path', { 'main.tf': block('local'), 'terraform.tfstate': STATE }],
    ['no backend', { 'main.tf': '', 'terraform.tfstate': STATE }],
    ['another backend', { 'main.tf': '', 'terraform.tfstate': STATE, ...initialised('s3', {}) }],
  ])('stops a root that now has %s, until --init sets it aside', async (_, files) => {
    expect((await targetOf({ ...earlier, ...files })).error).toMatch(/was initialised for.*--init/);
    expect(await targetOf({ ...earlier, ...files }, { init: true })).toMatchObject(FOUND);
  });
});

describe("a remote backend's settings", async () => {
  const server = await httpBackend();
  server.states.set('/app', STATE);
  const address = /"(.*)"/.exec(server.settings('app'))[1];
  afterAll(() => server.stop());

  const placeholder = () => ({ 'main.tf': block('http', `address = "${address}-placeholder"`) });
  test.each([
    ['an override file', () => [{ 'override.tf': block('http', `address = "${address}"`) }]],
    ['a pair', () => [{}, { backendConfig: [`address=${address}`] }]],
    ['a file', () => [{ 'a b.hcl': `\ufeffaddress = "${address}"\r\n` }, { backendConfig: ['a b.hcl'] }]],
    ['a JSON file', () => [{ 'a.json': JSON.stringify({ address }) }, { backendConfig: ['address=x', 'a.json'] }]],
    [
      'TF_CLI_ARGS_init',
      () => [{ 'a b': `address = "${address}"` }, { env: { TF_CLI_ARGS_init: '-upgrade --backend-config "a b"' } }],
    ],
    [
      'a flag above TF_CLI_ARGS_init',
      () => [{}, { env: { TF_CLI_ARGS_init: '-backend-config=address=x' }, backendConfig: [`address=${address}`] }],
    ],
    ['an earlier init', () => [{ 'main.tf': block('http'), ...initialised('http', { address, password: null }) }]],
    [
      'a variable',
      () => [{ 'main.tf': `variable "a" {}\n${block('http', 'address = var.a')}` }, { var: [`a=${address}`] }],
    ],
  ])('come from %s, with no Terraform installed', async (_, make) => {
    const [files, options] = make();
    expect(await targetOf({ ...placeholder(), ...files }, options)).toMatchObject(FOUND);
  });

  test('a search takes the one workspace of an http backend', async () => {
    const files = { 'main.tf': block('http', `address = "${address}"`) };
    expect(await targetsIn(folder(files), { recursive: true, env: { TF_WORKSPACE: 'eu' } })).toMatchObject([FOUND]);
  });

  test.each([
    [{}, { backendConfig: [`assume_role={external_id="${CANARY}"`] }],
    [{}, { backendConfig: [`password ${CANARY}=`] }],
    [{ 'a.hcl': `password = "${CANARY}` }, { backendConfig: ['a.hcl'] }],
    [{}, { env: { TF_CLI_ARGS_init: `-backend-config="password=${CANARY}` } }],
  ])('a malformed one is an error that does not quote it (%#)', async (files, options) => {
    const { error } = await targetOf({ ...placeholder(), ...files }, options);
    expect([error.includes('internal'), error.includes(CANARY)]).toEqual([false, false]);
  });
});

describe('a role that may not list workspaces', async () => {
  const server = createServer(({ url }, response) => {
    if (url.startsWith('/states/app')) return response.writeHead(200, { etag: '"a"' }).end(STATE);
    const [status, code] = url.includes('prefix=') ? [403, 'AccessDenied'] : [404, 'NoSuchKey'];
    response.writeHead(status).end(`<Error><Code>${code}</Code></Error>`);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  afterAll(() => server.close());
  const s3 = {
    bucket: 'states',
    key: 'app',
    region: 'us-east-1',
    access_key: 'made-up',
    secret_key: 'made-up',
    endpoints: { s3: `http://127.0.0.1:${server.address().port}` },
    use_path_style: true,
    skip_credentials_validation: true,
    skip_requesting_account_id: true,
    skip_metadata_api_check: true,
  };
  const root = folder({ 'main.tf.json': JSON.stringify({ terraform: { backend: { s3 } } }) });
  const env = { HOME: folder() };

  test('reads the selected one, and the others are a gap', async () => {
    expect(await targetsIn(root, { env })).toMatchObject([
      { ...FOUND, coverage: { workspacesNotExamined: ['(unlisted)'] } },
    ]);
  });

  test('fails if all are asked for, or one that it cannot find', async () => {
    const failed = (advice) => ({ error: expect.stringContaining(advice) });
    expect(await targetsIn(root, { env, allWorkspaces: true })).toMatchObject([FOUND, failed('--workspace')]);
    expect(await targetsIn(root, { env, workspace: 'typo' })).toMatchObject([failed('may not exist')]);
  });
});

describe('through the CLI', () => {
  test.skipIf(process.platform === 'win32').each(['terraform', 'tofu'])(
    "a setup action's wrapper of %s is bypassed",
    async (name) => {
      const bin = folder({ [name]: '#!/bin/sh\necho wrapper', [`${name}-bin`]: '#!/bin/sh\necho real $GITHUB_OUTPUT' });
      for (const file of [name, `${name}-bin`]) chmodSync(join(bin, file), 0o755);
      const cli = UserCli.find([name], { PATH: bin });
      const { stdout } = await cli.run([], { cwd: bin, env: { GITHUB_OUTPUT: 'outputs' } });
      expect([cli.name, stdout.toString()]).toEqual([name, 'real\n']);
    },
  );

  test.each([STATE, `${JSON.stringify(JSON.parse(STATE))}\n`])(
    'warnings around a pulled state are dropped (%#)',
    (state) => {
      expect(stateIn(Buffer.from(`Warning: a\n\n${state}\nWarning: {b}\n`)).toString()).toBe(state);
    },
  );

  test('each state has its own backups, and a new password does not lose them', () => {
    const root = folder();
    const of = (type, settings, env = {}) => JSON.stringify(backendIdentity(type, settings, env, root));
    const all = [
      of('pg', { conn_str: 'postgres://u:old@db/prod' }),
      of('pg', { conn_str: 'postgres://u:old@db/staging' }),
      of('pg', { conn_str: 'host=db dbname=prod' }),
      of('pg', { conn_str: 'host=db dbname=staging' }),
      of('pg', {}, { PG_CONN_STR: 'postgres://other/prod' }),
      of('pg', {}, { PGDATABASE: 'prod' }),
      of('pg', {}, { PGDATABASE: 'staging' }),
      of('kubernetes', { config_context: 'prod' }),
      of('kubernetes', { config_context: 'staging' }),
      of('s3', { workspace_key_prefix: 'a' }),
      of('s3', { workspace_key_prefix: 'b' }),
    ];
    expect(new Set(all).size).toBe(all.length);
    expect(of('pg', { conn_str: 'postgres://u:n/ew@db/prod' })).toBe(all[0]);
  });
});
