import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { eachRoot } from '../../src/commands/each-root';
import { Repositories } from '../../src/roots/repository';
import { folder } from '../support/cli';

test.each([
  [1e3, 4],
  [40e6, 2],
  [150e6, 1],
])('of four states of %i bytes, %i are worked on at once, even if each fails', async (size, expected) => {
  const names = ['a', 'b', 'c', 'd'];
  const top = folder(Object.fromEntries(names.map((name) => [name, ''])));
  for (const name of names) truncateSync(join(top, name), size);
  let [now, most] = [0, 0];
  const results = await eachRoot({
    roots: names.map((name) => ({ kind: 'file', path: join(top, name), folder: top })),
    repositories: new Repositories(),
    access: { env: {} },
    async work() {
      most = Math.max(most, ++now);
      await sleep(20);
      now--;
      throw new Error('failed');
    },
    failed: () => 'failed',
  });
  expect([results.length, most]).toEqual([4, expected]);
});
