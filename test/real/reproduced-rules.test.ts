// A rule that says "reproduced" is held to it: the real provider fails on its broken fixture, and reads the repaired one.
import { existsSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { Catalogue } from '../../src/checkers/catalogue';
import { providerBinary } from '../support/binaries';
import { folder, reportOf } from '../support/cli';

/** Each release of these takes hundreds of megabytes. ALL_PROVIDERS=1 takes them in. */
const LARGE = process.env.ALL_PROVIDERS ? [] : ['aws', 'azurerm', 'google'];

const cases = (await (await Catalogue.open()).all()).flatMap(({ id, providers, versions, evidence }) => {
  const file = `fixtures/${id}/case.json`;
  const given = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  const isSeenByReplay = existsSync(`src/checkers/${id}.yaml`) && given.replay !== false;
  const source = given.provider ?? providers[0];
  const isTaken = evidence.basis === 'reproduced' && isSeenByReplay && !LARGE.includes(source.split('/')[1]);
  return isTaken ? [[id, source, given.version ?? versions[0].introduced ?? versions[0].last]] : [];
});

test.each(cases)('%s with %s %s', async (id, source, version) => {
  const plugins = dirname(providerBinary(source.split('/')[1], version));
  const replay = (name) =>
    reportOf(['check', '-', '--provider', `${source}@${version}`, '--replay', '--plugin-dir', plugins], {
      cwd: folder(),
      input: readFileSync(`fixtures/${id}/${name}.tfstate`),
    });
  const broken = await replay('broken');
  expect(broken.findings, broken.stderr).toContainEqual(expect.objectContaining({ rule: id, confirmed: true }));
  if (!existsSync(`fixtures/${id}/repaired.tfstate`)) return;
  expect(
    (await replay('repaired')).findings.filter(({ rule, confirmed }) => confirmed || rule.startsWith('replay/')),
  ).toEqual([]);
});
