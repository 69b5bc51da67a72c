// A rule is held to what it says. "Reproduced" means that the real provider fails on its broken fixture and not on the
// repaired one. "Safe" means that the release before the fault reads the repaired fixture as well as the broken one.
import { existsSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Catalogue } from '../../src/checkers/catalogue';
import { firstAffected } from '../../src/rules/ranges';
import { readRuleFolder } from '../../src/rules/yaml/read';
import { providerBinary } from '../support/binaries';
import { folder, reportOf } from '../support/cli';
import { providerRoot } from '../support/provider-root';

/** Each release of these takes hundreds of megabytes. ALL_PROVIDERS=1 takes them in. */
const LARGE = process.env.ALL_PROVIDERS ? [] : ['aws', 'azurerm', 'google'];

/** conda-forge has no build from before these faults. */
const WITHOUT_OLD_BUILD = [
  'databricks/metastore-assignment-slash-id',
  'gitlab/slack-service-old-id',
  'google/patch-classifications-string',
  'mongodbatlas/encryption-empty-secret-key',
];

/** A fixture's case.json says which of these shows the fault, where replay does not. */
const COMMANDS = { show: ['show', '-json'], plan: ['plan', '-refresh=false'], refresh: ['plan', '-refresh-only'] };

const fixture = (id, name) => {
  const file = `fixtures/${id}/${name}`;
  return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
};

const patches = new Map(readRuleFolder('src/checkers').map(({ document }) => [document.id, document.patch]));

// The kubernetes rules that are written in TypeScript need an API server, and kubernetes.test.ts has one.
const rules = (await (await Catalogue.open()).all())
  .filter(({ id }) => patches.has(id) || /\/(newer-schema|removed-type)$/.test(id))
  .map((rule) => {
    const given = JSON.parse(fixture(rule.id, 'case.json') ?? '{}');
    const source = given.provider ?? rule.providers[0];
    return { ...rule, proof: 'replay', ...given, source, version: given.version ?? firstAffected(rule.versions[0]) };
  });
const isSmall = ({ source }) => !LARGE.includes(source.split('/')[1]);

async function replay({ id, source }, version, name) {
  const plugins = dirname(providerBinary(source.split('/')[1], version));
  const args = ['check', '-', '--provider', `${source}@${version}`, '--replay', '--plugin-dir', plugins];
  const { findings, target } = await reportOf(args, { cwd: folder(), input: fixture(id, `${name}.tfstate`) });
  expect(target.error).toBeUndefined();
  return findings.filter(({ rule, confirmed }) => confirmed || rule.startsWith('replay/')).map(({ rule }) => rule);
}

async function terraform({ id, source }, version, name, proof) {
  const files = { 'terraform.tfstate': fixture(id, `${name}.tfstate`), 'main.tf': fixture(id, 'proof.hcl') ?? '' };
  return (await providerRoot(source, version, files)).run(...COMMANDS[proof]);
}

describe('reproduced', () => {
  const reproduced = rules.filter((rule) => rule.evidence.basis === 'reproduced' && isSmall(rule));

  test.each(reproduced.filter(({ proof }) => proof === 'replay'))('$id, by replay with $version', async (rule) => {
    expect(await replay(rule, rule.version, 'broken')).toContain(rule.id);
    if (fixture(rule.id, 'repaired.tfstate')) expect(await replay(rule, rule.version, 'repaired')).toEqual([]);
  });

  test.each(reproduced.filter(({ proof }) => proof !== 'replay'))('$id, by $proof with $version', async (rule) => {
    const signatures = rule.output ? [[rule.output]] : rule.signatures;
    const showsFault = ({ output }) => signatures.some((texts) => texts.every((text) => output.includes(text)));
    const broken = await terraform(rule, rule.version, 'broken', rule.proof);
    expect(showsFault(broken), broken.output).toBe(true);
    // Once azurerm has parsed an id, it calls an API that the stand-in lacks, and retries for minutes.
    const needsAzure = rule.proof === 'refresh' && rule.source === 'hashicorp/azurerm';
    if (needsAzure || !fixture(rule.id, 'repaired.tfstate')) return;
    const repaired = await terraform(rule, rule.version, 'repaired', rule.proof);
    expect(showsFault(repaired), repaired.output).toBe(false);
    // The stand-in does not hold every object that a refresh goes on to ask for.
    if (rule.proof !== 'refresh') expect(repaired.code, repaired.output).toBe(0);
    expect(repaired.output).not.toContain('must be replaced');
  });
});

describe('safe', () => {
  const safe = rules.filter(({ id }) => patches.get(id)?.safety === 'safe');

  test('every safe patch names an old release to try, if there is a build', () => {
    expect(safe.filter(({ old }) => !old).map(({ id }) => id)).toEqual(WITHOUT_OLD_BUILD);
  });

  test.each(safe.filter((rule) => rule.old && isSmall(rule)))('$id, with $old', async (rule) => {
    expect(await replay(rule, rule.old, 'repaired')).toEqual([]);
    // Unlike a plan, `show` does not drop the keys that a release does not know.
    const show = (name) => terraform(rule, rule.old, name, 'show');
    const [broken, repaired] = [await show('broken'), await show('repaired')];
    if (repaired.code !== 0) expect(repaired.output).toBe(broken.output);
  });
});
