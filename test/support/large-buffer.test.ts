import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allocate, prepareBuffer, readLarge } from '../../src/support/large-buffer';
import { folder } from './cli';

const LENGTH = 31_000_003;

test('a large file is read whole, also into memory that is still being fetched', () => {
  const content = Buffer.alloc(LENGTH, randomBytes(4099));
  const file = join(folder({ content }), 'content');
  expect(readLarge(file).equals(content)).toBe(true);
  prepareBuffer(LENGTH);
  expect(readLarge(file).equals(content)).toBe(true);
});

test('prepared memory is handed out only once', () => {
  prepareBuffer(LENGTH);
  const [first, second] = [allocate(LENGTH), allocate(LENGTH)];
  expect(first.buffer === second.buffer).toBe(false);
});
