import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check } from '../../src/commands/check';
import { readRuleFolder } from '../../src/rules/yaml/read';
import { folder } from '../support/cli';

const fixture = (path) => readFileSync(`fixtures/${path}`, 'utf8');

async function fixIn(files, providers = []) {
  const { targets } = await check({ targets: [folder(files)], providers, config: false });
  return targets[0].findings.find(({ fix }) => fix).fix;
}

test.each([
  ['0.12.31', { safety: 'unsafe', when: 'after' }],
  ['0.13.7', { safety: 'safe' }],
])('replacing a legacy provider address in a state of Terraform %s', async (version, expected) => {
  const files = {
    'terraform.tfstate': fixture('core/legacy-provider-address/broken.tfstate').replace('0.12.31', version),
    '.terraform.lock.hcl': fixture('core/legacy-provider-address/.terraform.lock.hcl'),
  };
  expect(await fixIn(files)).toMatchObject(expected);
});

const watcher = (trigger) =>
  `resource "terraform_data" "user" {\n  lifecycle {\n    replace_triggered_by = [${trigger}]\n  }\n}\n`;
const MOVED = 'moved {\n  from = aws_flow_log.main\n  to = aws_flow_log.new\n}\n';

test.each([
  ['the resource', 'unsafe', watcher('aws_flow_log.main')],
  ['one of its attributes', 'unsafe', watcher('aws_vpc.main, aws_flow_log.main[count.index].id')],
  ['its address after a move', 'unsafe', watcher('aws_flow_log.new') + MOVED],
  ['another resource', 'safe', watcher('aws_flow_log.main_2')],
  ['its namesake in another module', 'safe', 'module "other" {\n  source = "./other"\n}\n'],
])('a replace_triggered_by that names %s leaves the patch %s', async (_, safety, configuration) => {
  const files = {
    'terraform.tfstate': fixture('aws/flow-log-null-group/broken.tfstate'),
    'main.tf': configuration,
    'other/main.tf': watcher('aws_flow_log.main'),
  };
  const fix = await fixIn(files, ['aws@6.46.0']);
  expect(fix.safety).toBe(safety);
  expect(fix.risk?.includes('terraform_data.user') ?? false).toBe(safety === 'unsafe');
});

const MANIFEST = JSON.stringify({
  Modules: [{ Key: 'm', Source: 'example.test/a/b/aws', Dir: '.terraform/modules/m' }],
});

test.each([
  ['a downloaded module', 'module.m', '.terraform/modules/m', { '.terraform/modules/modules.json': MANIFEST }],
  ["a Terragrunt unit's source", undefined, 'app', { 'terragrunt.hcl': 'terraform {\n  source = "./app"\n}\n' }],
])('a replace_triggered_by in %s counts too', async (_, module, where, files) => {
  const state = JSON.parse(fixture('aws/flow-log-null-group/broken.tfstate'));
  for (const resource of state.resources) resource.module = module;
  const root = folder({
    ...files,
    'a.tfstate': JSON.stringify(state),
    [`${where}/main.tf`]: watcher('aws_flow_log.main'),
  });
  const { targets } = await check({ targets: [`${root}/a.tfstate`], providers: ['aws@6.46.0'] });
  expect(targets[0].findings.find(({ fix }) => fix).fix.safety).toBe('unsafe');
});

test('a patch whose risk says to merge the bump first is timed after it', () => {
  const patches = readRuleFolder('src/checkers').map(({ document: { id, patch } }) => ({ id, ...patch }));
  const late = patches.filter(({ risk = '' }) => /merge the (\w+ )?bump first/i.test(risk));
  expect(late.length).toBeGreaterThan(0);
  expect(late.filter(({ timing }) => timing !== 'after')).toEqual([]);
});
