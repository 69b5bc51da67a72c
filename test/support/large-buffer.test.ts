import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readLarge } from '../../src/support/large-buffer';
import { folder } from './cli';

const LENGTH = 31_000_003;

test('a large file is read whole', () => {
  const content = Buffer.alloc(LENGTH, randomBytes(4099));
  const file = join(folder({ content }), 'content');
  expect(readLarge(file).equals(content)).toBe(true);
});
