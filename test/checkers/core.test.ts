import { expect, test } from 'vitest';
import { examine, resource } from './examine';

const [TERRAFORM, OPENTOFU] = ['registry.terraform.io', 'registry.opentofu.org'];
const pet = (name, fields = {}) => resource('hashicorp/random', `random_pet.${name}`, { id: name }, fields);

test.each([
  ['provider.random', TERRAFORM, `terraform state replace-provider ${TERRAFORM}/-/random`],
  ['provider.random', OPENTOFU, `tofu state replace-provider ${OPENTOFU}/-/random`],
  [`provider["${OPENTOFU}/-/random"]`, OPENTOFU, `tofu state replace-provider ${OPENTOFU}/-/random`],
  [`provider["${TERRAFORM}/-/random"]`, OPENTOFU, `terraform state replace-provider ${TERRAFORM}/-/random`],
])('%s, locked under %s, gets a command for the program that can read it', async (provider, host, command) => {
  const address = `${host}/hashicorp/random`;
  const { findings, repaired } = await examine([{ ...pet('web'), provider }], { locked: { [address]: '3.9.0' } });
  expect(findings).toMatchObject([{ rule: 'core/legacy-provider-address', snippet: `${command} ${address}` }]);
  expect(repaired[0].provider).toBe(`provider["${address}"]`);
});

test("Terraform's host under OpenTofu is only a note", async () => {
  const { findings } = await examine([pet('web')], { locked: { [`${OPENTOFU}/hashicorp/random`]: '3.9.0' } });
  expect(findings).toMatchObject([{ severity: 'info', snippet: expect.stringMatching(/^tofu /) }]);
});

test.each([
  ['warning', {}],
  ['info', { [`${TERRAFORM}/gavinbunney/kubectl`]: '1.14.0' }],
])('the old kubectl namespace is a %s when the fork is locked beside %j', async (severity, others) => {
  const locked = { [`${TERRAFORM}/alekc/kubectl`]: '2.1.3', ...others };
  const { findings } = await examine([resource('gavinbunney/kubectl', 'kubectl_manifest.a', {})], { locked });
  expect(findings).toMatchObject([{ rule: 'core/moved-provider', severity }]);
});

test('a cycle is reported once, without what merely depends on it', async () => {
  const edges = Object.entries({ a: 'b', b: 'c', c: 'a', d: 'a' });
  const { findings } = await examine(edges.map(([from, to]) => pet(from, { dependencies: [`random_pet.${to}`] })));
  expect(findings).toMatchObject([{ address: 'random_pet.a', detail: 'with random_pet.b and random_pet.c' }]);
});

test('cycles come in the order of their addresses, whatever else names them', async () => {
  const edges = Object.entries({ z: 'c', c: 'd', d: 'c', a: 'b', b: 'a' });
  const { findings } = await examine(edges.map(([from, to]) => pet(from, { dependencies: [`random_pet.${to}`] })));
  expect(findings.map(({ address }) => address)).toEqual(['random_pet.a', 'random_pet.c']);
});

test('of two objects at one address that differ, neither is dropped', async () => {
  const { findings } = await examine([pet('web'), pet('web', { schema_version: 1 })]);
  expect(findings).toMatchObject([{ rule: 'core/duplicate-instance', fix: null }]);
});

test.each([
  ['0.12.31', 1],
  ['0.13.7', 0],
  [undefined, 0],
])('a leftover each mode at Terraform %s gives %i findings', async (terraformVersion, count) => {
  const leftover = { ...pet('web'), each: 'map' };
  expect((await examine([leftover], { terraformVersion })).findings).toHaveLength(count);
});

test.each([
  ['1.1.8', '0.8.0', 1],
  ['1.1.8', '0.7.2', 0],
  ['1.1.9', '0.8.0', 0],
  [undefined, '0.8.0', 0],
])(
  'an old overlay at Terraform %s and kustomization %s gives %i findings',
  async (terraformVersion, version, count) => {
    const overlay = resource('kbst/kustomization', 'kustomization_overlay.app', { patches: [{ target: {} }] });
    const provider = `kbst/kustomization@${version}`;
    expect((await examine([{ ...overlay, mode: 'data' }], { terraformVersion, provider })).findings).toHaveLength(
      count,
    );
  },
);

test.each([
  [['var.size'], 'warning'],
  [['module.a.local.size'], 'warning'],
  [['var.size', 'random_pet.db[0]'], 'error'],
  [['data.var.size', 'module.var.random_pet.db', 'template_dir.site'], undefined],
])('the dependencies %j are a %s', async (dependencies, severity) => {
  const { findings } = await examine([pet('web', { dependencies, depends_on: ['var.size'] })]);
  expect(findings.map((finding) => finding.severity)).toEqual(severity ? [severity] : []);
});

test.each([
  ['hashicorp/random', '3.4.0', 'error'],
  ['hashicorp/random', '3.3.2', 'info'],
  ['hashicorp/random', undefined, 'warning'],
  ['acme/random', '3.4.0', undefined],
])('flat attributes under %s %s are a %s', async (source, version, severity) => {
  const flat = resource(source, 'random_pet.web', undefined, { attributes_flat: { id: 'web' } });
  const { findings } = await examine([flat], { provider: version && `${source}@${version}` });
  expect(findings.map((finding) => finding.severity)).toEqual(severity ? [severity] : []);
});
