import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, test } from 'vitest';
import { parseState } from '../../src/state/parse';
import { offlineEnv, terraform, tofu } from '../support/binaries';
import { exec, folder } from '../support/cli';

const env = offlineEnv();
const PROGRAMS = { Terraform: terraform(), OpenTofu: tofu() };

const fixture = (file) => readFileSync(join('fixtures', file));

async function stateList(program, file) {
  const cwd = folder({ 'terraform.tfstate': fixture(file) });
  const { code, stdout, stderr } = await exec(program, ['state', 'list', '-no-color'], { cwd, env });
  return { code, addresses: stdout.split('\n').filter(Boolean).sort(), error: stderr.replace(/\s+/g, ' ') };
}

function addressesIn(file) {
  const instances = parseState(fixture(file), file).resources.flatMap((resource) => resource.instances);
  return [...new Set(instances.map(({ address }) => address))].sort();
}

const REPAIRED = readdirSync('fixtures', { recursive: true }).filter((file) => basename(file) === 'repaired.tfstate');

const REFUSED = [
  ['byte-order-mark', 'syntax error at byte offset 1.'],
  ['duplicate-instance', 'Duplicate resource instance in state'],
  ['invalid-address', 'Invalid module instance address'],
  ['invalid-field', 'Invalid resource instance metadata in state'],
  ['invalid-output', 'Invalid output value saved in state'],
  ['malformed-check-result', 'Resource specification must include a resource type and name'],
  ['malformed-dependency', 'A resource address is required'],
  ['malformed-sensitive-path', 'Error unmarshaling path steps'],
];

describe.concurrent.each(Object.entries(PROGRAMS))('%s', (_, program) => {
  // Terraform exits 0 on resources that it skips, so the addresses are compared too.
  test.for(REPAIRED)('lists every instance of %s', async (file, { expect }) => {
    expect(await stateList(program, file)).toEqual({ code: 0, addresses: addressesIn(file), error: '' });
  });

  test.for(REFUSED)('refuses the broken state of core/%s', async ([slug, text], { expect }) => {
    const result = await stateList(program, `core/${slug}/broken.tfstate`);
    expect(result).toMatchObject({ code: 1, error: expect.stringContaining(text) });
  });

  test('loses the first of two resource lists', async ({ expect }) => {
    const result = await stateList(program, 'core/repeated-field/broken.tfstate');
    expect(result).toMatchObject({ code: 0, addresses: ['random_pet.web'] });
  });
});

test('Terraform silently skips an unparsable provider, and OpenTofu refuses it', async ({ expect }) => {
  const file = 'core/unparsable-provider/broken.tfstate';
  expect(await stateList(PROGRAMS.Terraform, file)).toEqual({ code: 0, addresses: [], error: '' });
  expect(await stateList(PROGRAMS.OpenTofu, file)).toMatchObject({ code: 1 });
});

test('only Terraform refuses a variable among the dependencies', async ({ expect }) => {
  const state = JSON.parse(fixture('core/malformed-dependency/look-alike.tfstate').toString());
  state.resources[0].instances[0].dependencies = ['var.size'];
  const cwd = folder({ 'terraform.tfstate': JSON.stringify(state) });
  expect((await exec(PROGRAMS.Terraform, ['state', 'list'], { cwd, env })).stderr).toContain('is reserved');
  expect((await exec(PROGRAMS.OpenTofu, ['state', 'list'], { cwd, env })).code).toBe(0);
});

test('only OpenTofu sees instances that have providers of their own', async ({ expect }) => {
  const file = 'core/per-instance-provider/broken.tfstate';
  expect(await stateList(PROGRAMS.Terraform, file)).toEqual({ code: 0, addresses: [], error: '' });
  expect(await stateList(PROGRAMS.OpenTofu, file)).toMatchObject({ code: 0, addresses: addressesIn(file) });
});

test.for([
  ['1.3.9', 'unsupported-check-result', 'unsupported checkable object kind', 'repaired'],
  ['0.13.7', 'written-by-newer-terraform', 'which is newer than current', 'look-alike'],
])('Terraform %s refuses the broken state of core/%s', async ([version, slug, text, sound], { expect }) => {
  const list = (name) => stateList(terraform(version), `core/${slug}/${name}.tfstate`);
  expect(await list('broken')).toMatchObject({ code: 1, error: expect.stringContaining(text) });
  expect(await list(sound)).toMatchObject({ code: 0, addresses: ['random_pet.web'] });
});
