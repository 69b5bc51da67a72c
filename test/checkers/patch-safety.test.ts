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

const downloaded = (data, text) => ({
  [`${data}/modules/modules.json`]: JSON.stringify({
    Modules: [{ Key: 'm', Source: 'example.test/a/b/aws', Dir: `${data}/modules/m` }],
  }),
  [`${data}/modules/m/main.tf`]: text,
});
const CALL = { 'main.tf': 'module "m" {\n  source = "example.test/a/b/aws"\n}\n' };
const unit = (source) => ({ 'terragrunt.hcl': `terraform {\n  source = "${source}"\n}\n` });
const WATCHER = watcher('aws_flow_log.main');
const [SEEN, UNSEEN] = ['terraform_data.user', 'has not been downloaded'];

test.each([
  ['a downloaded module with a trigger', 'module.m', { ...CALL, ...downloaded('.terraform', WATCHER) }, SEEN],
  ['a downloaded module without one', 'module.m', { ...CALL, ...downloaded('.terraform', '') }, undefined],
  ['a module under TF_DATA_DIR', 'module.m', { ...CALL, ...downloaded('data', WATCHER) }, SEEN, 'data'],
  ['a module that is not downloaded', 'module.m["a"]', CALL, UNSEEN],
  ['a child of such a module', 'module.m.module.inner', CALL, UNSEEN],
  ['the caller of such a module', undefined, CALL, undefined],
  ['a module of a state with no configuration', 'module.m', {}, undefined],
  ["a unit's local source", undefined, { ...unit('./app'), 'app/main.tf': WATCHER }, SEEN],
  ["a unit's remote source", undefined, unit('git::https://example.test/app.git'), UNSEEN],
])('the safety of a patch in %s', async (_, module, files, risk, TF_DATA_DIR = undefined) => {
  const state = JSON.parse(fixture('aws/flow-log-null-group/broken.tfstate'));
  for (const resource of state.resources) resource.module = module;
  const root = folder({ ...files, 'a.tfstate': JSON.stringify(state) });
  const { targets } = await check({ targets: [`${root}/a.tfstate`], providers: ['aws@6.46.0'], env: { TF_DATA_DIR } });
  expect(targets[0].findings.find(({ fix }) => fix).fix).toMatchObject(
    risk ? { safety: 'unsafe', risk: expect.stringContaining(risk) } : { safety: 'safe' },
  );
});

test('a patch whose risk says to merge the bump first is timed after it', () => {
  const patches = readRuleFolder('src/checkers').map(({ document: { id, patch } }) => ({ id, ...patch }));
  const late = patches.filter(({ risk = '' }) => /merge the (\w+ )?bump first/i.test(risk));
  expect(late.length).toBeGreaterThan(0);
  expect(late.filter(({ timing }) => timing !== 'after')).toEqual([]);
});
