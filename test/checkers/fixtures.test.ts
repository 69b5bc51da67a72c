import { expect, test } from 'vitest';
import { testRule } from '../../src/authoring/rule-tester';
import { Catalogue } from '../../src/checkers/catalogue';

const catalogue = await Catalogue.open();

test.each((await catalogue.all()).map((rule) => [rule.id, rule]))('%s', async (id, rule) => {
  expect((await testRule(rule, `fixtures/${id}`, catalogue)).problems).toEqual([]);
});
