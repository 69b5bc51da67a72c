import { expect, test } from 'vitest';
import { openConfiguration } from '../../src/evidence/configuration/files';
import { UNKNOWN } from '../../src/evidence/configuration/model';
import { folder } from '../support/cli';

const open = (files) => openConfiguration(folder(files));
async function backendIn(files, given = {}) {
  const backend = await open(files).backend();
  const variables = { env: {}, ...given };
  return { ...backend, settings: await backend.settings(variables), standalone: await backend.standalone(variables) };
}
const S3 = 'terraform {\n  required_version = "1.0.0"\n  backend "s3" {\n    key = "eu.tfstate"\n  }\n}\n';

test('an ordinary root cannot have a backend', async () => {
  const files = open({
    'main.tf':
      'terraform {\n  # backend "s3" {}\n}\nresource "google_compute_backend_service" "a" {\n  backend {\n}\n}',
  });
  expect([files.mayHaveBackend(), await files.backend()]).toEqual([false, undefined]);
});

test('a state store is refused, and not taken for local state', async () => {
  const files = open({ 'main.tf': 'terraform {\n  state_store "acme_store" {\n    provider "acme" {}\n  }\n}\n' });
  await expect(files.backend()).rejects.toThrow('state_store, which is not supported');
});

test.each([
  'terraform {\n  backend = "s3" {\n  }\n}\n',
  'terraform {\r\n  required_providers {\r\n  }\r\n  backend = "s3"\r\n}\r\n',
  "terraform {\n  backend 's3' {\n  }\n}\n",
  'terraform {\n  backend “s3” {\n  }\n}\n',
  'terraform {\n  backend {\n  }\n}\n',
  'terraform { backend\n',
  'backend "s3" {\n}\n',
])('a mistyped backend is not taken for local state: %j', async (text) => {
  await expect(open({ 'main.tf': text }).backend()).rejects.toThrow(/main\.tf:\d .*no telling where the state is/);
});

test.each([
  'terraform {}\nresource "google_compute_backend_service" "a" {\n  backend {\n  }\n}\n',
  'locals {\n  vault = <<END\nbackend "consul" {\n}\nEND\n}\n',
  'terraform {\n  required_version = "1.0.0" # no backend yet\n}\n',
])('the word alone is no backend: %j', async (text) => {
  expect(await open({ 'main.tf': text }).backend()).toBeUndefined();
});

test('the standalone text holds the backend, the required version and nothing else', async () => {
  const backend = await backendIn({
    'main.tf': `${S3}module "a" { source = "./a" }`,
    'terraform.tfvars': 'a = 1',
  });
  expect(backend).toEqual({
    type: 's3',
    settings: { key: 'eu.tfstate' },
    isDeclared: true,
    isEncrypted: false,
    standalone: {
      'main.tf':
        'terraform {\n  required_version = "1.0.0"\n}\n\nterraform {\n  backend "s3" {\n    key = "eu.tfstate"\n  }\n}\n',
    },
  });
});

test('an override replaces a backend with a cloud block', async () => {
  const cloud = { organization: 'acme', workspaces: [{ name: 'eu' }] };
  const backend = await backendIn({ 'z.tf': S3, 'override.tf.json': JSON.stringify({ terraform: { cloud } }) });
  expect(backend).toMatchObject({ type: 'cloud', settings: { organization: 'acme', workspaces: { name: 'eu' } } });
  expect(Object.keys(backend.standalone)).toEqual(['z.tf', 'override.tf.json']);
  expect(JSON.parse(backend.standalone['override.tf.json'])).toEqual({ terraform: [{ cloud }] });
});

test('encryption brings the variables and locals that it uses', async () => {
  const backend = await backendIn({
    'main.tofu': 'terraform {\n  encryption {\n    key_provider "pbkdf2" "a" { passphrase = local.phrase }\n  }\n}\n',
    'names.tf': 'variable "used" {}\nvariable "other" {}\nlocals {\n  phrase = "x${var.used}"\n  spare = a_b.c.id\n}\n',
    'eu.auto.tfvars': 'used = "made up"\n',
    'us.tfvars': 'used = "not loaded"\n',
  });
  expect(backend).toMatchObject({ type: 'local', isEncrypted: true });
  expect(Object.keys(backend.standalone)).toEqual(['main.tofu', 'names.tf', '000.auto.tfvars']);
  expect(backend.standalone['names.tf']).toBe('variable "used" {}\n\nlocals {\n  phrase = "x${var.used}"\n}\n');
});

test('a setting is evaluated as far as the files allow', async () => {
  const text = 'terraform {\n backend "s3" {\n key = local.key\n bucket = var.bucket\n }\n}\n';
  const { settings } = await backendIn({ 'a.tf': text, 'b.tf': 'locals { key = "k" }' });
  expect(settings).toEqual({ key: 'k', bucket: UNKNOWN });
});

test('a syntax error matters only in the block that names the backend', async () => {
  expect(await open({ 'a.tf': `resource "a_b" "c" {\n${S3}`, 'b.tf': '{{' }).backend()).toMatchObject({ type: 's3' });
  await expect(open({ 'a.tf': S3.replace('key =', 'key') }).backend()).rejects.toThrow(/a\.tf:\d has a syntax error/);
});

test("variables come from OpenTofu's places, in its order", async () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const from = (first, value) =>
    names
      .slice(first)
      .map((name) => `${name} = "${value}"\n`)
      .join('');
  const files = {
    'main.tf': `terraform {\n backend "s3" {\n key = "${names.map((name) => `\${var.${name}}`).join(' ')} \${var.m.k}"\n }\n}\n`,
    'variables.tf': `${names.map((name) => `variable "${name}" { default = "default" }\n`).join('')}variable "m" { type = map(string) }`,
    'terraform.tfvars': from(2, 'tfvars'),
    'x.auto.tfvars.json': JSON.stringify({ d: 'auto', e: 'auto', f: 'auto' }),
    'eu.tfvars': `\ufeff${from(4, 'file').replaceAll('\n', '\r\n')}`,
  };
  const env = Object.fromEntries(names.slice(1).map((name) => [`TF_VAR_${name}`, 'env']));
  const { settings } = await backendIn(files, { env, varFile: ['eu.tfvars'], var: ['f=a=b', 'm={k="map"}'] });
  expect(settings.key).toBe('default env tfvars auto file a=b map');
});
