import { chmodSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import ignore from 'ignore';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/commands/check';
import { openScope } from '../../src/commands/scope';
import { openConfiguration } from '../../src/evidence/configuration/files';
import { ENV, folder } from '../support/cli';
import { lockFile, rootFiles } from '../support/states';

async function search(files, exclude = []) {
  const top = folder({ ...files, '.tfdoctor.yaml': JSON.stringify({ exclude }) });
  const { roots, excluded } = await openScope({ targets: [top], recursive: true }, ENV);
  return { roots: roots.map((root) => relative(top, root.folder) || '.'), excluded };
}

const EXAMPLE = { 'a/examples/main.tf': 'module "x" { source = "../" }' };
const SOURCE = 'terraform {\n  source = "git::x"\n}\n';
const including = (name) => `include {\n  path = find_in_parent_folders(${name})\n}\n`;
const STACK = { 's/terragrunt.stack.hcl': 'unit "a" {\n  path = "a"\n}\nunit "b" {\n  path = "b"\n}\n' };
const stackOf = (source, kind = 'unit') => ({
  's/terragrunt.stack.hcl': `${kind} "a" {\n  source = "${source}"\n  path = "a"\n}\n`,
});
const generated = (name) => ({ [`s/.terragrunt-stack/${name}/terragrunt.hcl`]: '' });

test.each([
  [
    'a called directory with a backend',
    { ...EXAMPLE, 'a/main.tf': 'terraform {\n  backend "s3" {}\n}\n' },
    ['a', 'a/examples'],
  ],
  [
    'no module whose resource has an encryption block',
    { ...EXAMPLE, 'a/main.tf': 'terraform {}\nresource "a_b" "c" {\n  encryption {}\n}\n' },
    ['a/examples'],
  ],
  [
    'a unit with a unit below',
    { 'a/terragrunt.hcl': SOURCE, 'a/b/terragrunt.hcl': including('"root.hcl"') },
    ['a', 'a/b'],
  ],
  ['no file that units include', { 'a/terragrunt.hcl': SOURCE, 'a/b/terragrunt.hcl': including('') }, ['a/b']],
  ['a unit in JSON', { 'a/terragrunt.hcl.json': '{}' }, ['a']],
  ['a stack that is not generated', STACK, ['s']],
  ['a stack that lacks a unit', { ...STACK, ...generated('a') }, ['s', 's/.terragrunt-stack/a']],
  [
    'the units of a generated stack',
    { ...STACK, ...generated('a'), ...generated('b') },
    ['s/.terragrunt-stack/a', 's/.terragrunt-stack/b'],
  ],
  ...['../units/x', '${get_repo_root()}/units//x', '${find_in_parent_folders("units")}/x'].map((source) => [
    `no template that a stack names as ${source}`,
    { ...stackOf(source), ...generated('a'), 'units/x/terragrunt.hcl': SOURCE, 'units/y/terragrunt.hcl': SOURCE },
    ['s/.terragrunt-stack/a', 'units/y'],
  ]),
  [
    'a template that has a state of its own',
    { ...stackOf('../x'), ...generated('a'), 'x/terragrunt.hcl': SOURCE, 'x/terraform.tfstate': '' },
    ['s/.terragrunt-stack/a', 'x'],
  ],
  ['no stack that is a template', { ...stackOf('../x', 'stack'), 'x/terragrunt.stack.hcl': '' }, ['s']],
])('a search finds %s', async (_, files, roots) => {
  expect((await search(files)).roots).toEqual(roots);
});

test('a stack that is not generated is no pass', async () => {
  const { targets } = await check({ targets: [folder({ ...STACK, ...rootFiles('eu') })], recursive: true });
  expect(targets.map(({ error }) => error !== undefined)).toEqual([false, true]);
});

describe('exclude', () => {
  const FOLDERS = ['keep', 'envs/eu', 'envs/test', 'ex/one', 'ex/real', 'test'];
  const files = Object.fromEntries(FOLDERS.map((name) => [`${name}/main.tf`, '']));

  test.each([
    [['ex/*', '!ex/real']],
    [['ex/**', '!ex/real']],
    [['ex', '!ex/real']],
    [['!ex/real', 'ex/*']],
    [['test', '!envs/test']],
    [['/test']],
    [['test/']],
    [['!keep']],
    [['/*', '!/envs']],
  ])('%j works as in a .gitignore', async (patterns) => {
    const git = ignore().add(patterns);
    expect((await search(files, patterns)).roots).toEqual(FOLDERS.filter((name) => !git.ignores(`${name}/`)).sort());
  });

  test.each([
    [['test/**'], ['test'], 1],
    [['test/**', '!keep'], ['test'], 1],
    [['./ex'], ['ex/one', 'ex/real'], 1],
    [['{ex,envs}/{one,eu}'], ['envs/eu', 'ex/one'], 2],
    [['envs/!(eu)'], ['envs/test'], 1],
    [['TEST'], [], 0],
  ])('%j is a glob, and what it leaves out is counted', async (patterns, gone, excluded) => {
    expect(await search(files, patterns)).toEqual({
      roots: FOLDERS.filter((name) => !gone.includes(name)).sort(),
      excluded,
    });
  });
});

test.each([
  ['registry.terraform.io', undefined, 'main.tf'],
  ['registry.terraform.io', '/bin/tofu', 'main.tofu'],
  ['registry.opentofu.org', undefined, 'main.tofu'],
  ['registry.opentofu.org', 'terraform', 'main.tf'],
])('with a lock file for %s and the program %s, %s is read', (host, binary, name) => {
  const root = folder({ 'main.tf': '', 'main.tofu': '', '.terraform.lock.hcl': lockFile({ 'a/b': '1.0.0' }, host) });
  expect(openConfiguration(root, { binary }).sources()).toMatchObject([{ file: join(root, name) }]);
});

test('one plan is refused for two roots', async () => {
  const top = folder({ ...rootFiles('eu'), ...rootFiles('us') });
  await expect(check({ targets: [top], recursive: true, plan: 'plan.json' })).rejects.toThrow('belongs to one root');
});

test.each(['.terraform.lock.hcl', '.tfdoctor.yaml', 'baseline.json'])('a device is not read as %s', async (name) => {
  const root = folder({ 'main.tf': '' });
  symlinkSync('/dev/zero', join(root, name));
  const baseline = name === 'baseline.json' && join(root, name);
  const complaint = await check({ targets: [root], baseline }).then(({ targets }) => targets[0].error, String);
  expect(complaint).toContain(`${name}: it is not a regular file`);
});

// The superuser can read any directory.
test.skipIf(process.getuid?.() === 0)('a directory that cannot be read is no pass', async () => {
  const top = folder({ ...rootFiles('eu'), ...rootFiles('us') });
  chmodSync(join(top, 'us'), 0);
  const { targets } = await check({ targets: [top], recursive: true }).finally(() => chmodSync(join(top, 'us'), 0o700));
  expect(targets[1].error).toContain('permission denied');
});
