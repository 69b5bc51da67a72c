import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { backendOfUnit } from '../../src/roots/terragrunt/backend';
import { renderUnit } from '../../src/roots/terragrunt/render';
import { awsStandIn, signerOf } from '../support/aws-stand-in';
import { httpBackend } from '../support/backends';
import { install, offlineEnv } from '../support/binaries';
import { ENV, exec, folder, reportOf, tfdoctor } from '../support/cli';
import { CANARY, isBroken, KUBECTL, lockFile, secret, stateText } from '../support/states';

const STATE = stateText([secret()]);
const INCLUDE = 'include "root" { path = find_in_parent_folders("root.hcl") }\n';
const snapshot = (top) =>
  readdirSync(top, { recursive: true }).map((name) => `${name} ${statSync(join(top, name)).mtimeMs}`);
const remoteState = (type, config, more = '') =>
  `remote_state {\nbackend = "${type}"\ngenerate = { path = "backend.tf", if_exists = "overwrite" }\nconfig = {\n${config}\n}\n${more}\n}\n`;
const NETWORK = {
  'network/main.tf': '',
  'network/terragrunt.hcl': `terraform {
    source = "."
    before_hook "trace" {
      commands = ["init", "output", "init-from-module"]
      execute = ["touch", "\${get_terragrunt_dir()}/hook-ran"]
    }
  }`,
};
const DEPENDENCY = 'dependency "network" {\nconfig_path = "../network"\nmock_outputs = { id = "mock" }\n}\n';

const server = await httpBackend();
const aws = await awsStandIn();
afterAll(() => server.stop());
afterAll(aws.stop);

describe.each(['1.0.6', '0.85.1'])('Terragrunt %s', (version) => {
  const env = {};
  let count = 0;
  beforeAll(() => {
    const offline = offlineEnv('alekc/kubectl@2.1.3');
    Object.assign(env, {
      ...ENV,
      ...offline,
      PATH: `${join(install('terragrunt', version), 'bin')}:${offline.PATH}`,
      XDG_STATE_HOME: folder(),
    });
  });
  const stored = () => {
    const name = `${version}-${count++}`;
    server.states.set(`/${name}`, STATE);
    return { name, settings: server.settings(name), now: () => server.states.get(`/${name}`) };
  };
  const checkApp = (top, more = {}) => reportOf(['check', 'app', ...KUBECTL], { cwd: top, env: { ...env, ...more } });

  test('a constraint that is built from a local does not pass without its lock file', async () => {
    const top = folder({
      'versions.json': '{ "kubectl": "2.1.3" }',
      'app/.terraform.lock.hcl': lockFile({ 'alekc/kubectl': '2.1.3' }),
      'app/terragrunt.hcl': `${remoteState('http', stored().settings)}
        locals { versions = jsondecode(file(find_in_parent_folders("versions.json"))) }
        generate "versions" {
          path = "versions.tf"
          if_exists = "overwrite"
          contents = <<END
            terraform {
              required_providers {
                kubectl = { source = "alekc/kubectl", version = "\${local.versions.kubectl}" }
              }
            }
          END
        }`,
    });
    const git = (...args) =>
      exec('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.test', ...args], { cwd: top });
    for (const args of [
      ['init', '-b', 'main'],
      ['add', '-A'],
      ['commit', '-m', 'base'],
    ])
      await git(...args);
    const moveTo = (kubectl) => {
      writeFileSync(join(top, 'versions.json'), JSON.stringify({ kubectl }));
      return reportOf(['check', '--changed-since', 'main'], { cwd: top, env });
    };
    expect(await moveTo('2.0.4')).toMatchObject({
      code: 1,
      target: { error: expect.stringContaining('init -upgrade') },
    });
    expect(await moveTo('>= 2.1')).toMatchObject({ code: 0, target: { root: 'app' } });
  });

  test.each([[['a']], [['a', 'b']]])('an errored.tfstate is found among the cached copies %j', async (copies) => {
    const { settings, now } = stored();
    const top = folder({
      'app/main.tf': '',
      'app/terragrunt.hcl': remoteState('http', settings),
      ...Object.fromEntries(copies.map((name) => [`app/.terragrunt-cache/x/${name}/main.tf`, ''])),
      [`app/.terragrunt-cache/x/${copies.at(-1)}/errored.tfstate`]: STATE,
    });
    expect((await checkApp(top)).findings.map(({ rule }) => rule)).toContain('core/errored-state');
    const { stderr } = await tfdoctor(['fix', 'app', ...KUBECTL, '--yes'], { cwd: top, env });
    expect([stderr, now()]).toEqual([expect.stringContaining('never saved'), STATE]);
  });

  test('a unit with a dependency is checked and repaired on a fresh clone, and no file changes', async () => {
    const { settings, now } = stored();
    const forceCopy = 'terraform {\nextra_arguments "a" {\ncommands = ["init"]\narguments = ["-force-copy"]\n}\n}\n';
    const top = folder({
      ...NETWORK,
      'root.hcl': remoteState('http', settings) + forceCopy,
      'app/terragrunt.hcl': `${INCLUDE}${DEPENDENCY}
        locals { noise = run_cmd("printf", "{\\"a\\": 1}") }
        terraform { source = "git::https://127.0.0.1:9/modules.git//app?ref=v1" }
        inputs = { id = dependency.network.outputs.id }`,
    });
    const files = snapshot(top);
    const checked = await checkApp(top, { TF_DATA_DIR: folder() });
    expect([checked.code, now()], checked.stderr).toEqual([2, STATE]);
    // The module is not downloaded, so a replace_triggered_by in it cannot be ruled out.
    expect(checked.findings[0].fix).toMatchObject({
      safety: 'unsafe',
      risk: expect.stringContaining('not been downloaded'),
    });
    expect((await tfdoctor(['fix', 'app', ...KUBECTL, '--yes', '--unsafe'], { cwd: top, env })).code).toBe(0);
    expect(isBroken(now())).toBe(false);
    expect(snapshot(top)).toEqual(files);
  });

  test.each([
    [
      'a generate block',
      (settings) => ({
        'app/terragrunt.hcl': `generate "b" {\npath = "b.tf"\nif_exists = "overwrite"\ncontents = <<END\nterraform {\nbackend "http" {\n${settings}\n}\n}\nEND\n}\n`,
      }),
    ],
    [
      'its module',
      (settings) => ({
        'app/terragrunt.hcl': 'terraform { source = "../modules//app" }',
        'modules/app/main.tf': `terraform {\nbackend "http" {\n${settings}\n}\n}\n`,
      }),
    ],
    [
      'JSON',
      (settings) => ({
        'app/terragrunt.hcl.json': JSON.stringify({
          remote_state: { backend: 'http', config: { address: /"(.*)"/.exec(settings)[1] } },
        }),
        'app/main.tf': 'terraform {\nbackend "http" {}\n}\n',
      }),
    ],
    [
      'extra arguments',
      (settings) => ({
        'app/terragrunt.hcl':
          'terraform {\nextra_arguments "a" {\ncommands = ["init"]\narguments = ["-backend-config=a.tfbackend"]\n}\n}\n',
        'app/a.tfbackend': settings,
        'app/main.tf': 'terraform {\nbackend "http" {}\n}\n',
      }),
    ],
  ])('the backend may come from %s', async (_, files) => {
    const { code, stderr } = await checkApp(folder(files(stored().settings)));
    expect(code, stderr).toBe(2);
  });

  test.each([
    [
      'directly',
      {
        'app/terragrunt.hcl':
          DEPENDENCY + remoteState('http', 'address = "http://127.0.0.1:9/${dependency.network.outputs.id}"'),
      },
    ],
    [
      'through a file that it reads',
      {
        'common/a.hcl': `${DEPENDENCY}inputs = { name = dependency.network.outputs.id }`,
        'app/terragrunt.hcl': `locals { a = read_terragrunt_config("../common/a.hcl") }\n${remoteState('http', 'address = "http://127.0.0.1:9/${local.a.inputs.name}"')}`,
      },
    ],
    [
      'as a whole',
      {
        'app/terragrunt.hcl':
          DEPENDENCY +
          remoteState('http', 'address = "http://127.0.0.1:9/${lookup(dependency.network, "outputs").id}"'),
      },
    ],
    [
      'among the inputs of a file that it reads',
      {
        'common/a.hcl': `${DEPENDENCY}inputs = dependency.network.outputs`,
        'app/terragrunt.hcl': `locals { a = read_terragrunt_config("../common/a.hcl") }\n${remoteState('http', 'address = "http://127.0.0.1:9/${lookup(local.a.inputs, "id")}"')}`,
      },
    ],
    [
      'through a variable that has a default',
      {
        'app/terragrunt.hcl': `${DEPENDENCY}inputs = { name = dependency.network.outputs.id }`,
        'app/main.tf': 'variable "name" { default = "dev" }\nterraform {\nbackend "local" { path = var.name }\n}\n',
      },
    ],
    [
      'in a generated file',
      {
        'app/terragrunt.hcl': `${DEPENDENCY}generate "b" {\npath = "b.tf"\nif_exists = "overwrite"\ncontents = <<END\nterraform {\nbackend "local" { path = "\${dependency.network.outputs.id}" }\n}\nEND\n}\n`,
      },
    ],
  ])("a backend that uses a dependency's output %s is refused", async (_, files) => {
    expect((await checkApp(folder({ ...NETWORK, ...files }))).target.error).toContain("uses a dependency's output");
  });

  test('the inputs that are only mocks are known', async () => {
    const inputs = 'inputs = {\nplain = { a = 1 }\nnested = { a = true ? dependency.network.outputs.id : "" }\n}';
    const top = folder({ ...NETWORK, 'app/terragrunt.hcl': DEPENDENCY + inputs });
    expect(await renderUnit(join(top, 'app'), { env })).toMatchObject({
      inputs: { plain: { a: 1 } },
      mockedInputs: ['nested'],
    });
  });

  test('a local state is found in the cache, and a module that is not there is not "no state"', async () => {
    const modules = folder({ 'app/main.tf': '' });
    await exec(
      'sh',
      ['-c', 'git init -q -b v1 && git add -A && git -c user.name=t -c user.email=t@example.test commit -qm a'],
      { cwd: modules },
    );
    const top = folder({ 'app/terragrunt.hcl': `terraform { source = "git::file://${modules}//app?ref=v1" }` });
    expect((await checkApp(top)).target.error).toContain('has not been downloaded');
    const pushed = await exec('terragrunt', ['state', 'push', join(folder({ state: STATE }), 'state')], {
      cwd: join(top, 'app'),
      env,
    });
    expect(pushed.code, pushed.stderr).toBe(0);
    expect(await checkApp(top)).toMatchObject({
      code: 2,
      target: { source: expect.stringContaining('.terragrunt-cache') },
    });
  });

  test('a state that remote_state encrypts is repaired, and Terragrunt reads it again', async () => {
    const { name, settings, now } = stored();
    server.states.delete(`/${name}`);
    const encryption = `encryption = { key_provider = "pbkdf2", iterations = 200000, passphrase = "${CANARY} \\"$\${made up}\\"" }`;
    const top = folder({ 'app/main.tf': '', 'app/terragrunt.hcl': remoteState('http', settings, encryption) });
    const inUnit = { cwd: join(top, 'app'), env };
    await exec('terragrunt', ['state', 'push', join(folder({ state: STATE }), 'state')], inUnit);
    const before = now();
    const fixed = await reportOf(['fix', ...KUBECTL, '--yes', '--allow-unguarded-write'], inUnit);
    expect(fixed.code, fixed.stderr).toBe(0);
    expect([readFileSync(fixed.target.backup, 'utf8'), now()]).toEqual([
      before,
      expect.stringContaining('encrypted_data'),
    ]);
    expect((await exec('terragrunt', ['state', 'pull'], inUnit)).stdout).toContain('stringData: {}');
  });

  test("the auth provider's variables reach the backend", async () => {
    const address = /"(.*)"/.exec(stored().settings)[1];
    const top = folder({
      'app/terragrunt.hcl': '',
      'app/main.tf': 'terraform {\nbackend "http" {}\n}\n',
      'app/auth.json': JSON.stringify({ envs: { TF_HTTP_ADDRESS: address } }),
    });
    const { code, stderr } = await checkApp(top, { TG_AUTH_PROVIDER_CMD: 'cat auth.json' });
    expect(code, stderr).toBe(2);
  });

  test('a unit that asks for its working directory is still rendered', async () => {
    const unit = `terraform { source = "../module" }\ninputs = { a = get_working_dir() }\n${remoteState('http', stored().settings)}`;
    const { code, stderr } = await checkApp(folder({ 'app/terragrunt.hcl': unit, 'module/main.tf': '' }));
    expect(code, stderr).toBe(2);
  });

  test("a plan's extra variables choose the workspace", async () => {
    const top = folder({
      'app/terragrunt.hcl':
        'terraform {\nextra_arguments "a" {\ncommands = ["plan"]\nenv_vars = { TF_WORKSPACE = "eu" }\n}\n}\n',
      'app/main.tf': '',
      'app/terraform.tfstate.d/eu/terraform.tfstate': STATE,
    });
    expect(await checkApp(top)).toMatchObject({ code: 2, target: { workspace: 'eu' } });
  });

  test("Terragrunt's own settings are left out", async () => {
    const config = 'bucket = "a"\nkey = "b"\nlock_table = "c"\nskip_bucket_versioning = true';
    const unit = folder({ 'terragrunt.hcl': remoteState('s3', config) });
    expect((await backendOfUnit(unit, { env })).settings).toEqual({ bucket: 'a', key: 'b', dynamodb_table: 'c' });
  });

  const arn = (name) => `arn:aws:iam::111111111111:role/${name}`;
  const ROLE = `iam_role = "${arn('unit')}"\n`;
  const PROVIDER = { TG_AUTH_PROVIDER_CMD: 'cat auth.json' };
  const awsCredentials = { ACCESS_KEY_ID: 'provided', SECRET_ACCESS_KEY: 'made-up' };
  const awsRole = { roleARN: arn('provided') };

  test.each([
    { signer: 'env+unit', unit: ROLE },
    { signer: 'env+unit+own', unit: ROLE, config: `assume_role = { role_arn = "${arn('own')}" }` },
    { signer: 'env+unit+older', unit: ROLE, config: `role_arn = "${arn('older')}"` },
    { signer: 'a.b.c+unit', unit: `${ROLE}iam_web_identity_token = "a.b.c"\n` },
    { signer: 'env+variable', more: { TERRAGRUNT_IAM_ROLE: arn('variable') } },
    { signer: 'env+provided', more: PROVIDER, auth: { awsRole } },
    { signer: 'env+unit', unit: ROLE, more: PROVIDER, auth: { awsRole } },
    { signer: 'env+unit', unit: ROLE, more: PROVIDER, auth: { awsCredentials } },
  ])('both read the state as $signer (%#)', async ({ signer, unit = '', config = '', more, auth = {} }) => {
    const place = `bucket = "states"\nkey = "app"\nregion = "us-east-1"\nendpoints = { s3 = "${aws.url}" }`;
    const backend = `terraform {\nbackend "s3" {\n${place}\nuse_path_style = true\n${config}\n}\n}\n`;
    const cwd = folder({ 'terragrunt.hcl': unit, 'main.tf': backend, 'auth.json': JSON.stringify(auth) });
    const keys = { AWS_ACCESS_KEY_ID: 'env', AWS_SECRET_ACCESS_KEY: 'made-up', AWS_ENDPOINT_URL: aws.url };
    const options = { cwd, env: { ...env, ...keys, AWS_EC2_METADATA_DISABLED: 'true', TG_TF_PATH: 'tofu', ...more } };
    const checked = await tfdoctor(['check'], options);
    const ours = signerOf(aws.requests.findLast(({ url }) => url.pathname === '/states/app') ?? { headers: {} });
    const theirs = await exec('terragrunt', ['output', '-raw', 'signer'], options);
    expect([checked.code, ours, theirs.stdout], checked.stderr + theirs.stderr).toEqual([0, signer, signer]);
  });
});
