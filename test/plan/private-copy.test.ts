import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Mender } from '../../src/plan/copy/mend';
import { Overlay } from '../../src/plan/copy/overlay';
import { makePrivate, showRoot } from '../../src/plan/copy/private-copy';
import { variableArguments } from '../../src/plan/copy/variables';
import { moduleName } from '../../src/plan/modules';
import { environmentFor } from '../../src/plan/offline/invocation';
import { Places } from '../../src/plan/places';
import { parseState } from '../../src/state/parse';
import { folder } from '../support/cli';
import { SAVED_FORMS } from '../support/states';

async function copyOf(root) {
  const overlay = new Overlay();
  onTestFinished(overlay.remove);
  const state = parseState(Buffer.from('{"version":4}'), 'state');
  const copy = await makePrivate(overlay, showRoot(overlay, root), { state, env: {} });
  return { ...copy, read: (name) => readFileSync(join(copy.folder, name), 'utf8') };
}

const SETTINGS = `# é🙂
terraform {
  backend "s3" {
    bucket = "real"
  }
  cloud { organization = "real" }
  encryption {
    key_provider "aws_kms" "a" { kms_key_id = "real" }
  }
  required_version = ">= 1"
}
data "terraform_remote_stat\\u0065" "a" {
  backend   = "s3"
  workspace = "real"
  config    = { bucket = "real" }
}
check "a" {
  data "terraform_remote_state" "b" { backend = "real" }
}
resource "a" "b" { backend = "kept" }
data "terraform_remote_state" "escaped" {
  _ {
    backend = "s3"
    config  = { bucket = "real" }
  }
}
resource "a" "c" {
  provisioner "real" { a = 1 }
  provisioner "local-exec" { command = "kept" }
}
`;

test.each(Object.entries(SAVED_FORMS))('a file saved as %s loses all that could reach a backend', async (_, save) => {
  const copy = await copyOf(folder({ 'main.tf': save(SETTINGS), 'main.tofu': SETTINGS }));
  for (const name of ['main.tf', 'main.tofu']) {
    const lines = copy.read(name).split('\n');
    expect(lines.join()).not.toMatch(/real|s3/);
    expect(lines.join()).toContain('provisioner "local-exec" { command = "kept" }');
    expect([lines[9], lines[19]]).toEqual(['  required_version = ">= 1"', 'resource "a" "b" { backend = "kept" }']);
  }
});

test('so does the JSON syntax', async () => {
  const settings = {
    locals: { a: 'é🙂' },
    terraform: [{ backend: { s3: { bucket: 'real' } } }, { cloud: { organization: 'real' }, required_version: '>= 1' }],
    data: { terraform_remote_state: { a: { backend: 's3', config: { bucket: 'real' } } } },
  };
  const copy = await copyOf(folder({ 'main.tf.json': JSON.stringify(settings) }));
  expect(JSON.parse(copy.read('main.tf.json'))).toEqual({
    locals: { a: 'é🙂' },
    terraform: [{ '//': null }, { '//': null, required_version: '>= 1' }],
    data: { terraform_remote_state: { a: { backend: 'local', '//': null } } },
  });
});

test('a file that may hold a backend and does not parse stops the forecast', async () => {
  const root = folder({ 'main.tf': 'terraform {\n  backend "s3" {\n' });
  await expect(copyOf(root)).rejects.toThrow(`${join(root, 'main.tf')} has a syntax error`);
});

test("an edit never goes through a link into the user's files", async () => {
  const top = folder({ 'shared/backend.tf': SETTINGS, 'root/data/a.txt': 'theirs' });
  symlinkSync(join(top, 'shared/backend.tf'), join(top, 'root/backend.tf'));
  const copy = await copyOf(join(top, 'root'));
  copy.overlay.write(join(copy.folder, 'data/a.txt'), 'ours');
  expect(readFileSync(join(top, 'shared/backend.tf'), 'utf8')).toBe(SETTINGS);
  expect(readFileSync(join(top, 'root/data/a.txt'), 'utf8')).toBe('theirs');
  expect(readdirSync(join(top, 'root'))).toEqual(['backend.tf', 'data']);
});

test('mending keeps the number of every line, and can be undone', async () => {
  const original = 'resource "a" "vpc" { vpc = true }\nresource "a" "c" {\n  x = [\n    a.vpc.gone]\n}\n\nlocals {}\n';
  const copy = await copyOf(folder({ 'main.tf': original }));
  const mender = new Mender(copy, new Places(copy.modules));
  const error = (summary, detail, line, column) => ({
    severity: 'error',
    summary,
    detail,
    range: { filename: 'main.tf', line, column },
  });
  mender.mend([
    error('Unsupported argument', 'An argument named "vpc" is not expected here.', 1, 22),
    error('Missing required argument', 'The argument "y" is required, but no definition was found.', 2, 18),
    error(
      'Unsupported attribute',
      'This object has no argument, nested block, or exported attribute named "gone".',
      4,
      10,
    ),
  ]);
  const unknown = 'jsondecode(timestamp())';
  expect(copy.read('main.tf')).toBe(
    `resource "a" "vpc" {  }\nresource "a" "c" {\n  x = ${unknown}\n\ny = ${unknown}\n}\nlocals {}\n`,
  );
  mender.undo();
  expect(copy.read('main.tf')).toBe(original);
});

test("Terraform gets the user's variables, and none of their credentials or arguments", async () => {
  const root = folder({ 'main.tf': 'variable "size" {}\n' });
  const copy = await copyOf(root);
  const secret = [
    'AWS_SECRET_ACCESS_KEY',
    'TF_TOKEN_app_terraform_io',
    'TF_CLI_ARGS_plan',
    'TF_DATA_DIR',
    'TF_ENCRYPTION',
    'TENV_GITHUB_TOKEN',
  ];
  const env = environmentFor(copy, { ...Object.fromEntries(secret.map((name) => [name, 'theirs'])), TF_VAR_size: '3' });
  expect(env.TF_VAR_size).toBe('3');
  expect(Object.values(env)).not.toContain('theirs');
  expect(variableArguments(copy.modules[0].files, root, { var: ['size=a=b', 'other=1'] })).toEqual(['-var=size=a=b']);
  expect(() => variableArguments(copy.modules[0].files, root, { varFile: ['absent.tfvars'] })).toThrow(
    'absent.tfvars: no such file',
  );
});

test("a module's name has its version, and not the credentials of its source", () => {
  expect(moduleName('git::https://me:secret@example.com/a.git?ref=v1.2&sshkey=secret')).toBe(
    'https://example.com/a.git v1.2',
  );
  expect(moduleName('registry.terraform.io/acme/vpc/aws', '5.1.0')).toBe('acme/vpc/aws 5.1.0');
});
