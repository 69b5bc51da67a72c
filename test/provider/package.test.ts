import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Cache } from '../../src/provider/install/cache';
import { hashOf } from '../../src/provider/install/package';
import { folder } from '../support/cli';

test('a kept hash does not outlive a change that keeps the size and the modification time', async () => {
  const [directory, cache] = [folder({ provider: 'one' }), new Cache(folder())];
  const file = join(directory, 'provider');
  utimesSync(file, 1, 1);
  await sleep(2100);
  const before = await hashOf(directory, cache);
  expect(await hashOf(directory, cache)).toBe(before);
  writeFileSync(file, 'two');
  utimesSync(file, 1, 1);
  expect(statSync(file).mtimeMs).toBe(1000);
  expect(await hashOf(directory, cache)).not.toBe(before);
});
