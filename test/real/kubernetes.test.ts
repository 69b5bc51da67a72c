import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Catalogue } from '../../src/checkers/catalogue';
import { offlineEnv, terraform } from '../support/binaries';
import { execAndSweep, folder, reportOf, tfdoctor } from '../support/cli';
import { startKubernetes } from '../support/kubernetes';
import { CURED, configurationOf, DEFINITION, HARMLESS, NEVER_CURED, service } from '../support/manifests';

let cluster: Awaited<ReturnType<typeof startKubernetes>>;

beforeAll(async () => {
  cluster = await startKubernetes();
  expect(await cluster.send('/apis/apiextensions.k8s.io/v1/customresourcedefinitions', DEFINITION)).toBe(201);
  await cluster.waitFor('/apis/example.test/v1/relays');
});
afterAll(() => cluster?.stop());

/** An initialised root that uses the cluster. */
async function rootFor(source, version) {
  const name = source.split('/')[1];
  const env = offlineEnv(`${source}@${version}`);
  const cwd = folder({
    'provider.tf.json': JSON.stringify({
      terraform: { required_providers: { [name]: { source } } },
      provider: { [name]: { config_path: cluster.kubeconfig } },
    }),
    'definition.json': JSON.stringify(DEFINITION),
  });
  const run = (...args) => execAndSweep(terraform(), [...args, '-no-color', '-input=false'], { cwd, env });
  expect(await run('init')).toMatchObject({ code: 0 });
  return {
    cwd,
    run,
    write: (file, text) => writeFileSync(join(cwd, file), text),
    async faults() {
      const { findings, target } = await reportOf(['check', cwd, '--inventory', join(cwd, 'definition.json')]);
      expect(target.error).toBeUndefined();
      return findings.filter(({ severity }) => severity !== 'info').map(({ rule, severity }) => `${severity} ${rule}`);
    },
  };
}

test('a repaired Secret with the advised configuration plans no change', async () => {
  const { cwd, run, write } = await rootFor('alekc/kubectl', '2.1.3');
  const secret = (stringData) => `resource "kubectl_manifest" "secret" {
  yaml_body = <<-YAML
    apiVersion: v1
    kind: Secret
    metadata:
      name: token
      namespace: default
    stringData: ${stringData}
  YAML
}
`;
  write('main.tf', secret('null'));
  expect(await run('apply', '-auto-approve')).toMatchObject({ code: 0 });
  write('main.tf', secret('{}'));
  expect(await run('plan', '-detailed-exitcode')).toMatchObject({ code: 2 });

  expect(await tfdoctor(['fix', cwd, '--provider', 'alekc/kubectl@2.0.4', '--yes'])).toMatchObject({ code: 0 });
  expect(await run('plan', '-detailed-exitcode')).toMatchObject({ code: 0 });
});

describe('kubernetes_manifest', () => {
  let [affected, fixed] = [];
  beforeAll(async () => {
    affected = await rootFor('hashicorp/kubernetes', '2.7.1');
    fixed = await rootFor('hashicorp/kubernetes', '2.8.0');
  });
  const numbered = (manifests) => configurationOf(Object.fromEntries(manifests.map((each, at) => [`m${at}`, each])));

  async function expectPanic(root, manifest, slug) {
    root.write('main.tf.json', numbered([manifest]));
    expect(await root.faults()).toEqual([`error kubernetes/${slug}`]);
    const { stderr } = await root.run('plan');
    // When Terraform itself panics, it leaves behind the empty file that it had locked.
    rmSync(join(root.cwd, 'terraform.tfstate'), { force: true });
    expect(stderr).toMatch(/panic: (inconsistent (list|map) element types|(list|map)s must only contain one type)/);
    return stderr;
  }

  async function expectRecognised(log, slug) {
    const { signatures } = (await (await Catalogue.open()).all()).find(({ id }) => id === `kubernetes/${slug}`);
    expect(signatures.some((texts) => texts.every((text) => log.includes(text)))).toBe(true);
  }

  async function expectCleanPlan(root, manifests) {
    root.write('main.tf.json', numbered(manifests));
    expect(await root.faults()).toEqual([]);
    expect(await root.run('plan')).toMatchObject({ code: 0 });
  }

  test.each(CURED)('2.7.1 panics on %s, as reported', async (_, slug, manifest) => {
    const log = await expectPanic(affected, manifest, slug);
    // The panic for a custom map does not say why its members are untyped.
    await expectRecognised(log, log.includes('maps must only') ? 'mixed-free-form-map' : slug);
  });

  test('2.8.0 plans all of those, and none is reported', () =>
    expectCleanPlan(
      fixed,
      CURED.map((row) => row.at(-1)),
    ));

  test('2.7.1 plans the look-alikes, and none is reported', () =>
    expectCleanPlan(
      affected,
      HARMLESS.map((row) => row.at(-1)),
    ));

  test('2.8.0 still panics on a mixed free-form map, as reported', async () => {
    await expectRecognised(await expectPanic(fixed, NEVER_CURED, 'mixed-free-form-map'), 'mixed-free-form-map');
  });

  test('a state that 2.8.0 wrote is reported under 2.7.1, which fails on it, and so is an edit by hand', async () => {
    fixed.write('main.tf.json', numbered([service(8080, 'web')]));
    expect(await fixed.run('apply', '-auto-approve')).toMatchObject({ code: 0 });
    expect(await fixed.faults()).toEqual([]);
    const text = readFileSync(join(fixed.cwd, 'terraform.tfstate'), 'utf8');

    affected.write('terraform.tfstate', text);
    affected.write('main.tf.json', numbered([service(8080, 9090)]));
    expect(await affected.faults()).toEqual(['error kubernetes/mixed-port-types']);
    expect((await affected.run('plan')).code).not.toBe(0);

    const state = JSON.parse(text);
    state.resources[0].instances[0].attributes.manifest.value.spec.ports.pop();
    fixed.write('terraform.tfstate', JSON.stringify(state));
    expect(await fixed.faults()).toEqual(['error kubernetes/manifest-type-mismatch']);
    expect((await fixed.run('plan')).code).not.toBe(0);
  });
});

test('what kubernetes 2.8.0 writes passes a replay through 3.1.0', async () => {
  const { cwd, run, write } = await rootFor('hashicorp/kubernetes', '2.8.0');
  const metadata = { name: 'healthy', labels: { app: 'healthy' } };
  const container = {
    name: 'main',
    image: 'example.test/app',
    resources: { limits: { cpu: '1' } },
    port: { container_port: 80 },
  };
  const template = { metadata: { labels: metadata.labels }, spec: { container } };
  const resources = {
    kubernetes_namespace: { metadata },
    kubernetes_config_map: { metadata, data: { a: 'b' } },
    kubernetes_secret: { metadata, data: { a: 'b' } },
    kubernetes_service: { metadata, spec: { port: { port: 80, target_port: 'http' } } },
    kubernetes_role: { metadata, rule: { api_groups: [''], resources: ['pods'], verbs: ['get'] } },
    kubernetes_deployment: {
      metadata,
      wait_for_rollout: false,
      spec: { replicas: 2, selector: { match_labels: metadata.labels }, template },
    },
    kubernetes_job: {
      metadata,
      wait_for_completion: false,
      spec: { template: { ...template, spec: { container, restart_policy: 'Never' } } },
    },
    kubernetes_manifest: {
      manifest: {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'other', namespace: 'default' },
        data: { a: 'b' },
      },
    },
  };
  const blocks = Object.entries(resources).map(([type, body]) => [type, { healthy: body }]);
  write('main.tf.json', JSON.stringify({ resource: Object.fromEntries(blocks) }));
  expect(await run('apply', '-auto-approve')).toMatchObject({ code: 0 });
  const env = offlineEnv('hashicorp/kubernetes@3.1.0');
  const { code, target } = await reportOf(['check', '--replay', '--provider', 'kubernetes@3.1.0'], { cwd, env });
  expect([code, target.findings, target.coverage.replayed]).toEqual([0, [], blocks.length]);
});
