import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Catalogue } from '../../src/checkers/catalogue';
import { testRule } from '../../src/commands/rule-tester';
import { renderRuleReference } from '../../src/report/rule-reference';

const catalogue = await Catalogue.open();

test.each((await catalogue.all()).map((rule) => [rule.id, rule]))('%s', async (id, rule) => {
  expect((await testRule(rule, `fixtures/${id}`, catalogue)).problems).toEqual([]);
});

test('docs/rules.md is what `npm run docs` writes', async () => {
  expect(readFileSync('docs/rules.md', 'utf8')).toBe(renderRuleReference(await catalogue.all()));
});
