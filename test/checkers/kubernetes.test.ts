import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/commands/check';
import { folder } from '../support/cli';
import {
  CURED,
  configurationOf,
  DEFINITION,
  deployment,
  HARMLESS,
  manifest,
  NEVER_CURED,
  probe,
  relay,
  service,
} from '../support/manifests';

async function findings(provider, files, plan) {
  const source = `hashicorp/${provider.split('@')[0]}`;
  const versions = `terraform {\n  required_providers {\n    kubernetes = { source = "${source}" }\n  }\n}\n`;
  const root = folder({ 'versions.tf': versions, ...files });
  const report = await check({ targets: [root], providers: [provider], plan: plan && join(root, plan) });
  expect(report.targets[0].error).toBeUndefined();
  return report.targets[0].findings;
}
const brief = (all) => all.map(({ severity, rule }) => `${severity} ${rule.replace('kubernetes/', '')}`);
const judge = async (provider, app) =>
  brief(await findings(provider, { 'main.tf.json': configurationOf({ app, definition: DEFINITION }) }));

test.each(CURED)('%s is an error until 2.8.0', async (_, slug, app) => {
  expect(await judge('kubernetes@2.7.1', app)).toEqual([`error ${slug}`]);
  expect(await judge('kubernetes@2.8.0', app)).toEqual([]);
});

test.each(HARMLESS)('%s: nothing to report', async (_, app) => {
  expect(await judge('kubernetes@2.7.1', app)).toEqual([]);
});

test('a mixed free-form map panics, later fails, and is quiet without its definition', async () => {
  const files = { 'main.tf.json': configurationOf({ app: NEVER_CURED, definition: DEFINITION }) };
  expect((await findings('kubernetes@2.18.1', files))[0].message).toMatch(/will panic\.$/);
  expect((await findings('kubernetes@2.19.0', files))[0].message).toMatch(/will fail\.$/);
  expect(await findings('kubernetes@2.18.1', { 'main.tf.json': configurationOf({ app: NEVER_CURED }) })).toEqual([]);
});

test('uneven lists matter only where they are nullable and described, before alpha 0.5.0', async () => {
  const uneven = { a: ['x'], b: [] };
  expect(await judge('kubernetes-alpha@0.4.1', relay({ roles: uneven }))).toEqual(['error uneven-nullable-lists']);
  expect(await judge('kubernetes-alpha@0.4.1', relay({ teams: uneven, bareRoles: uneven }))).toEqual([]);
  expect(await judge('kubernetes-alpha@0.5.0', relay({ roles: uneven }))).toEqual([]);
});

test('a nullable list has no element type to clash in until alpha 0.5.0', async () => {
  const app = manifest('acid.zalan.do/v1', 'postgresql', { sidecars: [{ name: 'a' }, { name: 'b', args: [] }] });
  expect(await judge('kubernetes-alpha@0.4.1', app)).toEqual([]);
  expect(await judge('kubernetes-alpha@0.5.0', app)).toEqual(['error mixed-free-form-list']);
});

test('an unknown value is no finding, and hides no other', async () => {
  expect(await judge('kubernetes@2.7.1', deployment(probe('${var.port}'), {}))).toEqual([]);
  expect(await judge('kubernetes@2.7.1', service('${var.port}', 80, 'web'))).toEqual(['error mixed-port-types']);
});

test('YAML in a local module is judged, as surely as its count allows', async () => {
  const files = (count) => ({
    'main.tf': `module "web" {\n  source = "./web"\n  count = ${count}\n}\n`,
    'web/main.tf':
      'resource "kubernetes_manifest" "app" {\n  manifest = yamldecode(file("${path.module}/app.yaml"))\n}',
    'web/app.yaml': JSON.stringify(service(80, undefined)),
  });
  expect(await findings('kubernetes@2.7.1', files(1))).toMatchObject([
    { severity: 'error', address: 'module.web.kubernetes_manifest.app', path: ['manifest', 'spec', 'ports'] },
  ]);
  expect(brief(await findings('kubernetes@2.7.1', files('var.count')))).toEqual(['warning mixed-port-types']);
  expect(await findings('kubernetes@2.7.1', files(0))).toEqual([]);
});

test('a plan is judged, apart from what is known only after apply', async () => {
  const change = (key, unknown) => ({
    address: `kubernetes_manifest.app["${key}"]`,
    type: 'kubernetes_manifest',
    provider_name: 'registry.terraform.io/hashicorp/kubernetes',
    change: {
      actions: ['create'],
      after: { manifest: service(80, undefined) },
      after_unknown: { manifest: { spec: { ports: [{}, unknown] } } },
    },
  });
  const plan = { format_version: '1.2', resource_changes: [change('a', {}), change('b', { targetPort: true })] };
  const files = { 'plan.json': JSON.stringify(plan), 'main.tf.json': configurationOf({ app: service(80, undefined) }) };
  const found = await findings('kubernetes@2.7.1', files, 'plan.json');
  expect(found.map(({ address }) => address)).toEqual(['kubernetes_manifest.app["a"]']);
});

test('a syntax error is reported beside what the rest of the root holds', async () => {
  const files = { 'a.tf': 'resource "a_b" "c" {', 'main.tf.json': configurationOf({ app: service(80, 'web') }) };
  expect(brief(await findings('kubernetes@2.7.1', files)).sort()).toEqual([
    'error mixed-port-types',
    'warning core/unreadable-configuration',
  ]);
});
