import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { check, checkAt } from '../../src/commands/check';
import { openScope } from '../../src/commands/scope';
import { gatherEvidence, readSharedEvidence } from '../../src/roots/evidence';
import { ENV, folder } from '../support/cli';
import { lockFile, resourceOf, rootFiles, secret, stateText } from '../support/states';

const RULE = 'kubectl/null-string-data';
const HALF_BUMP = 'core/locked-version-outside-constraint';
const LOCK = 'a/.terraform.lock.hcl';
const STATE = { 'a/terraform.tfstate': stateText([secret()]) };
const lock = (version) => lockFile({ 'alekc/kubectl': version });
const requiring = (entry) => `terraform {\n  required_providers {\n    ${entry}\n  }\n}\n`;
const pin = (version) => requiring(`kubectl = { source = "alekc/kubectl", version = "${version}" }`);
const call = (source) => `module "m" {\n  source = "${source}"\n}\n`;
const remote = (version, name = 'm') => `module "${name}" {\n  source = "acme/db/k8s"\n  version = "${version}"\n}\n`;
const unit = (source) => `terraform {\n  source = "${source}"\n}\n`;

/** A repository with `base` committed and `change` in its work tree. Null deletes a file. */
function repository(base, change) {
  const cwd = folder();
  const put = (files) => {
    for (const [name, content] of Object.entries(files)) {
      const file = join(cwd, name);
      mkdirSync(dirname(file), { recursive: true });
      rmSync(file, { force: true });
      if (content?.linkTo) symlinkSync(content.linkTo, file);
      else if (content !== null) writeFileSync(file, content);
    }
  };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.test', ...args], { cwd, env: ENV });
  put(base);
  git('init', '-qb', 'main');
  git('add', '-A');
  git('commit', '-qm', 'base');
  put(change);
  return { targets: [cwd], changedSince: 'main', env: ENV };
}

const targetsOf = async (base, change) => (await check(repository(base, change))).targets;
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule);

test.each([
  ['an exact pin', { 'a/main.tf': pin('2.0.3') }, { 'a/main.tf': pin('= 2.0.4') }, RULE],
  ['a range that becomes a pin', { 'a/main.tf': pin('>= 2.0') }, { 'a/main.tf': pin('2.0.4') }, RULE],
  [
    'the version of a provider block',
    {
      'a/main.tf': requiring('kubectl = { source = "alekc/kubectl" }'),
      'a/p.tf': 'provider "kubectl" { version = "2.0.3" }',
    },
    { 'a/p.tf': 'provider "kubectl" { version = "2.0.4" }' },
    RULE,
  ],
  ['a linked lock file', { [LOCK]: { linkTo: '../lock' }, lock: lock('2.0.3') }, { lock: lock('2.0.4') }, RULE],
  [
    'a link that points elsewhere',
    { [LOCK]: { linkTo: '../now/lock' }, now: { linkTo: 'v1' }, 'v1/lock': lock('2.0.3'), 'v2/lock': lock('2.0.4') },
    { now: { linkTo: 'v2' } },
    RULE,
  ],
  ['a linked configuration file', { 'a/v.tf': { linkTo: '../v' }, v: pin('2.0.3') }, { v: pin('2.0.4') }, RULE],
  [
    'a constraint two modules down',
    { [LOCK]: lock('2.0.3'), 'a/main.tf': call('../m'), 'm/main.tf': call('../n'), 'n/main.tf': pin('2.0.3') },
    { 'n/main.tf': pin('2.0.4') },
    HALF_BUMP,
  ],
  [
    'a short constraint',
    { [LOCK]: lockFile({ 'hashicorp/null': '3.0.0' }), 'a/main.tf': requiring('null = "3.0"') },
    { 'a/main.tf': requiring('null = "3.1"') },
    HALF_BUMP,
  ],
  [
    'a pin beside a lock file that git ignores',
    { '.gitignore': '*.hcl', 'a/main.tf': pin('2.0.3') },
    { 'a/main.tf': pin('2.0.4'), [LOCK]: lock('2.0.4') },
    RULE,
  ],
  ['a lock file that was damaged before', { [LOCK]: 'provider' }, { [LOCK]: lock('2.0.4') }, RULE],
])('a bump through %s fails', async (_, base, change, rule) => {
  expect((await targetsOf({ ...STATE, ...base }, change)).map(errorsOf)).toEqual([[rule]]);
});

test.each([
  ['a constraint that the locked version still meets', { [LOCK]: lock('2.0.4') }, { 'a/main.tf': pin('>= 2.0.1') }],
  [
    'a remote module under a lock file',
    { [LOCK]: lock('2.0.4'), 'a/m.tf': remote('1.0') },
    { 'a/m.tf': remote('2.0') },
  ],
  ['a second call of a remote module', { 'a/m.tf': remote('1.0') }, { 'a/n.tf': remote('1.0', 'n') }],
  ['the spacing of a range', {}, { 'a/main.tf': pin('>=2.0') }],
  ['a lock file that git ignores', { '.gitignore': '*.hcl' }, { [LOCK]: lock('2.0.4') }],
  ['a .tofu file under Terraform', { [LOCK]: lock('2.0.4') }, { 'a/main.tofu': pin('2.1.3') }],
])('%s is no bump', async (_, base, change) => {
  expect(await targetsOf({ ...STATE, 'a/main.tf': pin('>= 2.0'), ...base }, change)).toEqual([]);
});

test.each([
  ['a range moves', {}, { 'a/main.tf': pin('~> 2.1') }],
  ['a registry module moves', { 'a/m.tf': remote('1.0') }, { 'a/m.tf': remote('2.0') }],
  [
    'a git module moves below a local one',
    { 'a/m.tf': call('../m'), 'm/main.tf': call('git::https://example.test/db?ref=v1') },
    { 'm/main.tf': call('git::https://example.test/db?ref=v2') },
  ],
  ['the lock file is deleted', { [LOCK]: lock('2.0.3') }, { [LOCK]: null }],
])('where %s, the new version must be named', async (_, base, change) => {
  const options = repository({ ...STATE, 'a/main.tf': pin('~> 2.0.0'), ...base }, change);
  expect((await check(options)).targets[0].error).toContain('may change the version of alekc/kubectl');
  expect((await check({ ...options, providers: ['kubectl@2.1.3'] })).targets[0].error).toBeUndefined();
});

test('a plain check judges an exact pin, but not a range or pins that disagree', async () => {
  const providerOf = async (files) =>
    (await check({ targets: [join(folder({ ...STATE, ...files }), 'a')] })).targets[0].coverage.providers[0];
  expect(await providerOf({ 'a/main.tf': pin('2.1') })).toMatchObject({ version: '2.1.0', versionFrom: 'constraint' });
  expect(await providerOf({ 'a/main.tf': pin('>= 2.0.4') })).toMatchObject({ version: null });
  expect(await providerOf({ 'a/main.tf': pin('2.0.4') + call('../m'), 'm/main.tf': pin('2.0.3') })).toMatchObject({
    version: null,
  });
});

test("a finding is old only with the base revision's own configuration", async () => {
  const aliased = resourceOf('alekc/kubectl', 'kubectl_manifest.gone', [{ attributes: { id: 'x' } }]);
  aliased.provider += '.eu';
  const base = { ...rootFiles('a', [aliased], '2.1.2'), 'a/main.tf': pin('>= 2') };
  const block = 'provider "kubectl" {\n  alias = "eu"\n}\n';
  const [removed] = await targetsOf({ ...base, 'a/eu.tf': block }, { [LOCK]: lock('2.1.3'), 'a/eu.tf': null });
  expect(removed.findings.map(({ rule }) => rule)).toEqual(['core/provider-block-missing']);
  expect(await targetsOf(base, { [LOCK]: lock('2.1.3') })).toMatchObject([
    { findings: [], suppressed: { beforeBump: 1 } },
  ]);
});

test('a finding is new if the old version is not known', async () => {
  const options = repository({ ...STATE, 'a/main.tf': pin('>= 1') }, { 'a/main.tf': pin('>= 2') });
  expect((await check(options)).targets[0].findings).toMatchObject([{ rule: RULE }]);
});

test('the base revision is not planned', async () => {
  const versions = [];
  const deepen = async (examination) => {
    versions.push(examination.providers[0].coverage.version);
    return examination;
  };
  await checkAt(
    [{ kind: 'plan', deepen, close() {} }],
    repository(rootFiles('a', undefined, '2.0.3'), { [LOCK]: lock('2.0.4') }),
  );
  expect(versions).toEqual(['2.0.4']);
});

const generating = (version) => `generate "versions" {\n  path = "v.tf"\n  contents = <<EOF\n${pin(version)}EOF\n}\n`;
const INCLUDE = 'include "root" {\n  path = find_in_parent_folders("root.hcl")\n}\n';

test.each([
  [
    'its module',
    { 'a/terragrunt.hcl': unit('../modules//m'), 'modules/m/main.tf': pin('2.0.3') },
    { 'modules/m/main.tf': pin('2.0.4') },
  ],
  [
    'a module named from the top',
    { 'a/terragrunt.hcl': unit('${get_repo_root()}/modules/m'), 'modules/m/main.tf': pin('2.0.3') },
    { 'modules/m/main.tf': pin('2.0.4') },
  ],
  [
    'a file that it includes',
    { 'a/terragrunt.hcl': INCLUDE, 'root.hcl': generating('2.0.3') },
    { 'root.hcl': generating('2.0.4') },
  ],
  ['a remote module', { 'a/terragrunt.hcl': unit('git::x?ref=1') }, { 'a/terragrunt.hcl': unit('git::x?ref=2') }],
])('a Terragrunt unit is bumped through %s', async (_, base, change) => {
  const options = repository({ ...base, 'b/terragrunt.hcl': unit('git::y') }, change);
  expect((await openScope(options, ENV)).roots.map(({ folder }) => folder)).toEqual([join(options.targets[0], 'a')]);
});

test("a change of a unit's inputs is no bump, even if its source cannot be followed", async () => {
  const withSize = (size) => ({ 'a/terragrunt.hcl': `${unit('${local.base}/m')}inputs = {\n  size = ${size}\n}\n` });
  expect((await openScope(repository(withSize(1), withSize(2)), ENV)).roots).toEqual([]);
});

test("a unit's pin comes from what it generates, not from a file of that name above it", async () => {
  const top = folder({ 'a/terragrunt.hcl': generating('2.0.4'), 'v.tf': pin('2.0.3') });
  const { evidence } = await gatherEvidence(join(top, 'a'), readSharedEvidence({}));
  expect(evidence.pins).toMatchObject([{ version: { text: '2.0.4' } }]);
});

test('a root in a submodule is bumped by the repository that was searched, and costs no other its report', async () => {
  const options = repository({ ...STATE, [LOCK]: lock('2.0.3') }, { [LOCK]: lock('2.0.4') });
  const git = (where, ...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.test', ...args], {
      cwd: join(options.targets[0], where),
      env: ENV,
      stdio: 'pipe',
    });
  const commitInside = (version) => {
    writeFileSync(join(options.targets[0], 'inner/.terraform.lock.hcl'), lock(version));
    git('inner', 'add', '-A');
    git('inner', 'commit', '-qm', version);
  };
  git('.', 'init', '-qb', 'other', 'inner');
  writeFileSync(join(options.targets[0], 'inner/terraform.tfstate'), stateText([secret()]));
  commitInside('2.0.3');
  git('.', 'add', 'inner');
  git('.', 'commit', '-qm', 'submodule');
  expect((await check(options)).targets.map(errorsOf)).toEqual([[RULE]]);
  commitInside('2.0.4');
  expect((await check(options)).targets.map(errorsOf)).toEqual([[RULE], [RULE]]);
});
