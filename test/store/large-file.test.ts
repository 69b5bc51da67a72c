import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readWhole } from '../../src/store/local/large-file';
import { folder } from '../support/cli';

const PATTERN = Buffer.from(Array.from({ length: 4099 }, (_, index) => index * 7));

test.each([0, 4_000_000, 4_000_001, 9_000_003])('a file of %d bytes is read whole', async (length) => {
  const content = Buffer.alloc(length, PATTERN);
  expect((await readWhole(join(folder({ content }), 'content'))).equals(content)).toBe(true);
});
