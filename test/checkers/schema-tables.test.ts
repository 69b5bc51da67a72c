import { describe, expect, test } from 'vitest';
import { historiesOf } from '../../scripts/build/histories';
import { removalsOf } from '../../scripts/build/schema-tables';
import { folder, reportOf } from '../support/cli';
import { examine, resource } from './examine';

async function severities(slug, source, version, type, schema_version = 0) {
  const provider = version && `${source}@${version}`;
  const { findings } = await examine([resource(source, `${type}.main`, {}, { schema_version })], { provider });
  return findings.flatMap(({ rule, severity }) => (rule.endsWith(slug) ? severity : [])).join();
}

test.each([
  ['hashicorp/aws', undefined, 'aws_simpledb_domain', 'info'],
  ['hashicorp/aws', '5.100.0', 'aws_simpledb_domain', 'info'],
  ['hashicorp/aws', '6.0.0-beta1', 'aws_simpledb_domain', 'warning'],
  ['hashicorp/aws', '5.0.0', 'aws_db_security_group', 'error'],
  ['hashicorp/aws', '6.0.0', 'aws_not_yet_invented', ''],
  ['hashicorp/azurerm', '4.56.0', 'azurerm_mobile_network', 'info'],
  ['hashicorp/azurerm', '4.57.0', 'azurerm_mobile_network', 'error'],
  ['hashicorp/azurerm', '4.8.0', 'azurerm_storage_account_static_website', 'error'],
  ['hashicorp/azurerm', '4.9.0', 'azurerm_storage_account_static_website', ''],
  ['hashicorp/google', '4.0.0', 'google_runtimeconfig_config', 'error'],
  ['hashicorp/google-beta', '4.0.0', 'google_runtimeconfig_config', ''],
  ['hashicorp/google-beta', '7.0.0', 'google_tpu_node', 'error'],
  ['hashicorp/google', '7.45.0', 'google_iap_client', 'info'],
  ['hashicorp/google-beta', '8.0.0', 'google_notebooks_instance_iam_member', 'error'],
  ['acme/aws', '6.0.0', 'aws_simpledb_domain', ''],
])('removed-type: %s %s with %s gives "%s"', async (source, version, type, expected) => {
  expect(await severities('/removed-type', source, version, type)).toBe(expected);
});

test.each([
  ['at a sampled release', 'hashicorp/aws', '5.100.0', 'aws_instance', 2, 'error'],
  ['between two that agree', 'hashicorp/aws', '5.40.0', 'aws_instance', 2, 'error'],
  ['at the version of the provider', 'hashicorp/aws', '6.0.0', 'aws_instance', 2, ''],
  ['just before a change', 'hashicorp/azurerm', '3.64.0', 'azurerm_storage_account', 4, 'error'],
  ['at a change', 'hashicorp/azurerm', '3.65.0', 'azurerm_storage_account', 4, ''],
  ['where the release of a change is not known', 'hashicorp/azurerm', '3.30.0', 'azurerm_kusto_script', 1, ''],
  ['past the newest build', 'hashicorp/google', '7.45.0', 'google_secret_manager_secret_version', 1, 'error'],
  ['at a change past the newest build', 'hashicorp/azurerm', '5.0.0', 'azurerm_storage_table', 3, ''],
  ['for a small provider', 'hashicorp/random', '3.2.0', 'random_password', 2, 'error'],
  ['above the newest', 'hashicorp/aws', '99.0.0', 'aws_instance', 9, ''],
  ['below the oldest', 'hashicorp/aws', '1.0.0', 'aws_instance', 9, ''],
  ['with no version', 'hashicorp/aws', undefined, 'aws_instance', 9, ''],
  ['for an unknown type', 'hashicorp/aws', '6.0.0', 'constructor', 9, ''],
  ['for an edition that was not sampled', 'hashicorp/google-beta', '6.49.2', 'google_storage_bucket', 4, ''],
])('newer-schema %s', async (_, source, version, type, stored, expected) => {
  expect(await severities('/newer-schema', source, version, type, stored)).toBe(expected);
});

test('newer-schema names the first release that reads the instance', async () => {
  const password = resource('hashicorp/random', 'random_password.db', {}, { schema_version: 3 });
  const { findings } = await examine([password], { provider: 'random@3.1.0' });
  expect(findings.find(({ rule }) => rule === 'random/newer-schema').advice).toMatch(/^Upgrade to 3\.4\.3 /);
});

describe('a `moved` block', () => {
  const moved = (from, to) => `moved {\n  from = ${from}\n  to = ${to}\n}\n`;
  const RENAME = moved('cloudflare_record.www', 'cloudflare_dns_record.www');

  async function severityWith(version, files, module) {
    const resources = [{ ...resource('cloudflare/cloudflare', 'cloudflare_record.www', {}), module }];
    const state = JSON.stringify({ version: 4, terraform_version: '1.9.0', serial: 1, lineage: 'made-up', resources });
    const root = folder({ 'terraform.tfstate': state, ...files });
    const { findings } = await reportOf(['check', root, '--provider', `cloudflare/cloudflare@${version}`]);
    return findings.find(({ rule }) => rule === 'cloudflare/removed-type')?.severity;
  }

  test.each([
    ['that the release accepts ends the finding', '5.19.0', RENAME, undefined],
    ['that it may not accept leaves a warning', '5.0.0', RENAME, 'warning'],
    [
      'to another type than the successor too',
      '5.19.0',
      moved('cloudflare_record.www', 'cloudflare_zone.a'),
      'warning',
    ],
    ['within the type changes nothing', '5.19.0', moved('cloudflare_record.www', 'cloudflare_record.web'), 'error'],
    [
      'of another resource changes nothing',
      '5.19.0',
      moved('cloudflare_record.ww', 'cloudflare_dns_record.a'),
      'error',
    ],
  ])('%s', async (_, version, configuration, expected) => {
    expect(await severityWith(version, { 'main.tf': configuration })).toBe(expected);
  });

  test('is followed through a module that has moved', async () => {
    const root = `module "dns" {\n  source = "./dns"\n}\n${moved('module.old["eu"]', 'module.dns')}`;
    expect(
      await severityWith('5.19.0', { 'main.tf': root, 'dns/main.tf': RENAME }, 'module.old["eu"]'),
    ).toBeUndefined();
  });
});

describe('the build', () => {
  const samples = {
    releases: ['1.0.0', '2.3.0', '3.0.0'],
    types: { acme_a: '0 - -', acme_b: '0 - 0', acme_c: '- 0 0' },
  };
  const [major, back] = [{ release: '2.0.0' }, { release: '2.1.0', restored: '2.4.0', types: 'b' }];

  test('gives each lost type the release that the guide names', () => {
    expect(removalsOf('acme', samples, { removals: [major, back], successors: { a: 'c' } })).toEqual({
      acme_a: { introduced: '2.0.0', successors: ['acme_c'] },
      acme_b: { introduced: '2.1.0', fixed: '2.4.0', successors: [] },
    });
  });

  test('keeps the ends of each run, and carries the last one to the newest release', () => {
    const changes = { newest: '3.5.0', types: { acme_c: '3.1.0=0 3.2.0=1' } };
    expect(historiesOf(samples, changes, { acme_a: { introduced: '2.0.0' } })).toEqual({
      acme_a: '1.0.0=0 1.0.0=0',
      acme_b: '1.0.0=0 3.5.0=0',
      acme_c: '2.3.0=0 3.1.0=0 3.2.0=1 3.5.0=1',
    });
  });

  test('refuses a change that a build contradicts', () => {
    expect(() => historiesOf(samples, { newest: '3.0.0', types: { acme_c: '3.0.0=1' } }, {})).toThrow('disagree');
  });

  test.each([
    [{ removals: [back] }, 'acme_a is in 1.0.0 and not in 2.3.0'],
    [{ removals: [major] }, 'acme_b is in 3.0.0'],
    [{ removals: [major, { ...back, release: '2.3.1' }] }, 'acme_b is not in 2.3.0'],
    [{ removals: [major, back], successors: { a: 'd' } }, 'no sampled release has the successor acme_d'],
    [{ removals: [major, back], remarks: { c: 'Gone.' } }, 'acme_c, which no release removes'],
  ])('refuses a guide at odds with the samples: %#', (guide, error) => {
    expect(() => removalsOf('acme', samples, guide)).toThrow(error);
  });
});
