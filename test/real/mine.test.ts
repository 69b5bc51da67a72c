import { expect, test } from 'vitest';
import { mineProvider } from '../../scripts/mine/provider';

test('mining finds the upgrader that docker dropped, and nothing in a healthy upgrade', async () => {
  const pairs = [
    { older: '2.5.0', newer: '2.23.1' },
    { older: '2.23.1', newer: '3.0.2' },
  ];
  const results = [];
  for await (const result of mineProvider('docker', pairs, {})) results.push(result);
  expect(results.map(({ candidates }) => candidates)).toMatchObject([
    [{ kind: 'error', sample: { type: 'docker_service' }, retyped: expect.arrayContaining(['auth: map -> list']) }],
    [],
  ]);
  expect(results[1].types).toContain('docker_service');
});
