import { expect, test } from 'vitest';
import { check } from '../../src/index';
import { folder } from '../support/cli';
import { resourceOf, stateText } from '../support/states';

async function wayThrough(version, ...faults) {
  const common = {
    title: 'Made up',
    provider: 'acme/acme',
    effect: 'error',
    message: 'Found.',
    advice: 'None.',
    evidence: { basis: 'source', note: 'Made up.' },
  };
  const rules = folder(
    Object.fromEntries(
      faults.map((fault, at) => [`${at}.yaml`, JSON.stringify({ id: `acme/fault-${at}`, ...common, ...fault })]),
    ),
  );
  const root = folder({ 'terraform.tfstate': stateText([resourceOf('acme/acme', 'acme_a.b', [{ attributes: {} }])]) });
  return (await check({ targets: [root], rules: [rules], providers: [`acme@${version}`] })).targets[0].wayThrough[0];
}

const between = (introduced, fixed, more) => ({ versions: [{ introduced, fixed }], ...more });

test('the nearest clear release is past every fault that follows on another', async () => {
  expect(
    await wayThrough('2.0.0', between('2.0.0', '2.1.0'), between('2.1.0', '2.3.0'), between('3.0.0', '3.0.1')),
  ).toMatchObject({
    nearestClear: '2.3.0',
    avoid: [{ versions: '>= 2.0.0, < 2.3.0' }, { versions: '>= 3.0.0, < 3.0.1' }],
  });
});

test('faults that are behind the version do not count', async () => {
  expect(await wayThrough('2.1.0', between('2.0.0', '2.1.0'))).toBeUndefined();
});

test('a stop on the way is asked for only where no release fixes the fault', async () => {
  const faults = [between('3.0.0', undefined, { via: '2.9.0' }), between('3.0.0', '3.2.0', { via: '2.5.0' })];
  expect(await wayThrough('3.0.0', ...faults)).toMatchObject({ nearestClear: null, passThrough: ['2.9.0'] });
});
