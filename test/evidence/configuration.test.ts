import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openConfiguration } from '../../src/evidence/configuration/files';
import { UNKNOWN } from '../../src/evidence/configuration/model';
import { folder } from '../support/cli';

const open = (files) => openConfiguration(folder(files));
const load = (files) => open(files).load();
const addresses = ({ resources }) => resources.map(({ address }) => address);
const block = (name, body = '') => `resource "acme_box" "${name}" {\n${body}\n}\n`;
const call = (name, source, body = '') => `module "${name}" {\n  source = "${source}"\n${body}\n}\n`;
const requiring = (entries) => `terraform {\n  required_providers {\n${entries}\n  }\n}\n`;

describe('which files count', () => {
  test('both syntaxes, with .tofu in place of its .tf twin, and no hidden file', async () => {
    const configuration = await load({
      'a.tf': block('hidden_by_tofu'),
      'a.tofu': block('a'),
      'b.tf.json': '{"resource": {"acme_box": {"//": {}, "b": {}}},\n"resource": [{"acme_box": {"c": [{}]}}]}',
      '.c.tf': block('dotted'),
      'd.tf~': block('backup'),
      'e.tf/main.tf': block('directory'),
    });
    expect(addresses(configuration)).toEqual(['acme_box.a', 'acme_box.b', 'acme_box.c']);
    expect(configuration.resources[2].location.line).toBe(2);
    expect(configuration.problems).toEqual([]);
  });

  test('a directory without any has no configuration', () => {
    expect(open({ 'notes.md': '' }).exist).toBe(false);
    expect(openConfiguration(join(folder(), 'missing')).exist).toBe(false);
  });

  test('override files replace single arguments, locals and requirements', async () => {
    const { resources, requirements } = await load({
      'main.tf': `${block('a', 'size = 1\nname = local.name')}locals { name = "old" }\n${requiring('acme = "1.0"')}`,
      'a_override.tf': `${block('a', 'size = 2')}locals { name = "new" }\n${requiring('acme = "2.0"')}`,
      'override.tf.json': '{"resource": {"acme_box": {"a": {"size": 3}}}}',
    });
    expect(resources.map((each) => [each.argument('size'), each.argument('name')])).toEqual([[3, 'new']]);
    expect(requirements.map(({ constraint }) => constraint)).toEqual(['2.0']);
  });

  const clean = `# é\n${block('a', 'text = <<-EOT\n  one 🙂\n    two\n  EOT')}`;
  test.each([
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['a byte order mark', `\ufeff${clean}`],
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
  ])('a file with %s reads like a clean one', async (_, content) => {
    const files = open({ 'main.tf': content });
    expect(files.mayMention('acme_box')).toBe(true);
    const [resource] = (await files.load()).resources;
    expect([resource.argument('text'), resource.location.line]).toEqual(['one 🙂\n  two\n', 2]);
  });
});

describe('modules', () => {
  test('local ones are followed, with their inputs, and others are not read', async () => {
    const root = folder({
      'main.tf': call('a', './m', 'size = 80') + call('b', './m', 'size = "80"\ncount = 0') + call('far', 'acme/x/aws'),
      'm/main.tf': `variable "size" { type = number }\n${block('x', 'size = var.size\ntext = file("${path.module}/t")')}`,
      'm/t': 'text',
    });
    const files = openConfiguration(root);
    const { resources, modules } = await files.load();
    expect(resources.map((x) => [x.address, x.argument('size'), x.argument('text'), x.hasInstances()])).toEqual([
      ['module.a.acme_box.x', 80, 'text', true],
      ['module.b.acme_box.x', UNKNOWN, 'text', false],
    ]);
    expect(modules.filter(({ isRead }) => !isRead).map(({ address }) => address)).toEqual(['module.far']);
    expect([files.mayMention('acme_box'), files.mayMention('acme_lid')]).toEqual([true, false]);
    expect(files.calledFolders()).toEqual([join(root, 'm')]);
  });

  test('a cycle of calls or links ends, and is a problem', async () => {
    const root = folder({
      'main.tf': call('a', './a') + call('l', './link'),
      'a/main.tf': call('up', '../') + block('x'),
    });
    symlinkSync(root, join(root, 'link'));
    const files = openConfiguration(root);
    expect(files.mayMention('acme_lid')).toBe(false);
    const configuration = await files.load();
    expect(addresses(configuration)).toEqual(['module.a.acme_box.x']);
    expect(configuration.problems.map(({ problem }) => problem)).toEqual(
      Array(2).fill('calls a module that leads back to this one'),
    );
  });

  test('neither a comment nor the source of a resource calls a folder', () => {
    const text = `${call('a', 'acme/x/aws', '# source = "../old"')}${block('x', 'source = "./site"')}`;
    expect(open({ 'main.tf': text }).calledFolders()).toEqual([]);
  });
});

describe('providers', () => {
  test('a resource belongs to the provider that its type or its argument names', async () => {
    const { resources, modules } = await load({
      'main.tf': `${requiring('acme = { source = "Corp/acme" }\nfork = { source = "other/acme", configuration_aliases = [fork.x] }')}
        ${block('a')}${block('b', 'provider = fork.x')}resource "random_id" "c" {}\nprovider "fork" { alias = "x" }`,
    });
    expect(resources.map(({ provider }) => provider.source)).toEqual(['corp/acme', 'other/acme', 'hashicorp/random']);
    expect(modules[0].providerBlocks).toMatchObject([{ provider: { source: 'other/acme' }, alias: 'x' }]);
  });

  const isWanted = (provider, constraint) => provider.source === 'corp/acme' && constraint === '~> 2.0';
  test.each([
    [true, 'acme = {\n source = "corp/acme" # ours {\n version = "~> 2.0"\n}'],
    [false, 'acme = { source = "corp/acme", version = "~> 1.0" }\nrandom = "~> 2.0"'],
    [false, 'acme = {\n source = "corp/acme"\n # version = "~> 2.0"\n configuration_aliases = [acme.a]\n}'],
    [true, 'acme = { /* unusual */ source = "corp/acme", version = "~> 1.0" }'],
  ])('mayRequire is %s for %j', (expected, entries) => {
    expect(open({ 'main.tf': requiring(entries) }).mayRequire(isWanted)).toBe(expected);
  });

  test('mayRequire reads the JSON syntax', () => {
    const json = (version) =>
      JSON.stringify({ terraform: [{ required_providers: { a: { source: 'corp/acme', version } } }] });
    expect(['~> 2.0', '1.0'].map((version) => open({ 'a.tf.json': json(version) }).mayRequire(isWanted))).toEqual([
      true,
      false,
    ]);
  });
});

describe('faulty files', () => {
  test('a syntax error costs only its own block', async () => {
    const configuration = await load({
      'a.tf': `${block('before')}resource "acme_box" "open" {\n  size = [1,\n\n${block('after')}`,
      'b.tf.json': '{\n"resource": }',
    });
    expect(addresses(configuration)).toEqual(['acme_box.before', 'acme_box.after']);
    const [native, json] = configuration.problems.map(({ location }) => location.line);
    expect([4, 5]).toContain(native);
    expect(json).toBe(2);
    expect(configuration.modules[0].isRead).toBe(false);
  });

  test('a dangling link and a missing module are problems', async () => {
    const root = folder({ 'main.tf': call('a', './gone') });
    symlinkSync('nowhere', join(root, 'link.tf'));
    expect((await openConfiguration(root).load()).problems.map(({ problem }) => problem)).toEqual([
      'cannot be read: no such file or directory',
      'calls a directory that holds no configuration',
    ]);
  });
});

test('replace_triggered_by names resources in full, in an override file too', async () => {
  const lifecycle = (list) => `lifecycle {\n  replace_triggered_by = [${list}]\n}`;
  const { resources } = await load({
    'main.tf': call('m', './m'),
    'm/main.tf': block('a', lifecycle('acme_box.x[0].id, acme_lid.y')) + block('b'),
    'm/override.tf': block('b', lifecycle('acme_box.a')),
  });
  expect(resources.map(({ triggers }) => triggers)).toEqual([
    ['module.m.acme_box.x', 'module.m.acme_lid.y'],
    ['module.m.acme_box.a'],
  ]);
});

test("an override replaces the version of a provider block, and leaves another alias's alone", async () => {
  const provider = (version, more = '') => `provider "acme" {\n  version = "${version}"\n  ${more}\n}\n`;
  const { requirements } = await load({
    'main.tf': provider('1.0.0') + provider('>= 1.0', 'alias = "eu"'),
    'override.tf': provider('2.0.0'),
  });
  expect(requirements.map(({ constraint }) => constraint)).toEqual(['2.0.0', '>= 1.0']);
});
