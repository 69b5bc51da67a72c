import { expect, test } from 'vitest';
import { Ignores } from '../../src/policy/ignores';
import { WordIndex } from '../../src/policy/word-index';

test('a finding is compared with few of many ignores', () => {
  const names = Array.from({ length: 5000 }, (_, at) => `name${at}`);
  const index = new WordIndex(names, (name) => ['acme_box', name]);
  expect(index.candidatesFor(['acme_box', 'name4321']).sort()).toEqual(['name4', 'name43', 'name432', 'name4321']);
});

test.each([
  { address: 'module.m["a.b"]' },
  { address: 'mod*box.web' },
  { address: '*.we*' },
  { rule: '*/fault' },
  { root: './envs/eu/' },
  { root: '**/eu' },
  { root: 'envs/{us,eu}' },
  { root: 'envs/[de]u' },
  { root: 'envs/!(us)' },
  { root: '!other' },
])('the ignore %j is found among others', (entry) => {
  const entries = [
    { rule: 'acme/fault', address: 'acme_box.other' },
    { rule: 'acme/fault', ...entry },
  ];
  const finding = { rule: 'acme/fault', address: 'module.m["a.b"].acme_box.web[0]' };
  expect(new Ignores('.tfdoctor.yaml', entries).covers('envs/eu', finding)).toBe(true);
});
