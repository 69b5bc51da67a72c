import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MOST_TRIES, ReleaseSearcher } from '../../src/diagnose/release-search';
import { parseVersion, satisfies } from '../../src/terraform/version';

/** `releases` are in order. */
async function search(releases, start, isFailing, old) {
  const versions = releases.map(parseVersion);
  const searcher = new ReleaseSearcher(parseVersion(start), {
    newest: async (constraint) => versions.findLast((version) => satisfies(version, constraint)),
    outcomeOf: async ({ text }) => (isFailing(text) ? 'failing' : 'clear'),
  });
  const found = await searcher.nearestClear(old && parseVersion(old));
  const tried = searcher.tries.map(({ version }) => version.text);
  return { found: found?.text, tried, isExhaustive: await searcher.isExhaustive(found) };
}

const minors = (major, length) => Array.from({ length }, (_, minor) => `${major}.${minor}.0`);
const between = (releases, first, last) => (text) =>
  releases.indexOf(text) >= releases.indexOf(first) && releases.indexOf(text) <= releases.indexOf(last);

test('a fix in the next patch release takes one try', async () => {
  const releases = ['6.9.0', '7.0.0', '7.0.1', '7.0.2', '7.1.0', '8.0.0'];
  expect(await search(releases, '7.0.0', (text) => text === '7.0.0')).toEqual({
    found: '7.0.1',
    tried: ['7.0.1'],
    isExhaustive: true,
  });
});

test('a distant fix is found by halving', async () => {
  const releases = [...minors(5, 100), ...minors(6, 47)];
  const { found, isExhaustive } = await search(releases, '6.0.0', between(releases, '6.0.0', '6.28.0'));
  expect([found, isExhaustive]).toEqual(['6.29.0', false]);
});

test('with no later fix, it goes back to where the fault began', async () => {
  const releases = [...minors(5, 100), ...minors(6, 47)];
  expect((await search(releases, '6.46.0', between(releases, '6.0.0', '6.46.0'), '5.3.0')).found).toBe('5.99.0');
  expect((await search(releases, '6.0.0', between(releases, '6.0.0', '6.46.0'))).found).toBe('5.99.0');
});

test('it keeps to its limit, and an exhaustive answer is the true one', async () => {
  const release = fc.tuple(fc.nat(3), fc.nat(12), fc.nat(2));
  const listed = fc.uniqueArray(fc.tuple(release, fc.boolean()), {
    selector: ([v]) => `${v}`,
    minLength: 1,
    maxLength: 30,
  });
  const property = fc.asyncProperty(listed, fc.nat(), async (list, pick) => {
    list.sort(([a], [b]) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2]);
    const releases = list.map(([numbers]) => numbers.join('.'));
    const at = pick % list.length;
    const isClear = (text) => text !== releases[at] && list[releases.indexOf(text)][1];
    const { found, tried, isExhaustive } = await search(releases, releases[at], (text) => !isClear(text));
    expect(new Set(tried).size).toBe(tried.length);
    expect(tried.length).toBeLessThanOrEqual(MOST_TRIES);
    if (found) expect(isClear(found)).toBe(true);
    if (list.length <= 4) expect(isExhaustive).toBe(true);
    if (isExhaustive) expect(found).toBe(releases.slice(at).find(isClear) ?? releases.slice(0, at).findLast(isClear));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
