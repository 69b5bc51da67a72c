import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, destinationFor } from '../../src/repair/commit';
import { asStored } from '../../src/repair/stored-state';
import { parseState } from '../../src/state/parse';
import { fileStore } from '../../src/store/local/store';
import { DoctorError } from '../../src/support/errors';
import { brokenRoot, secret, stateText } from '../support/states';

async function prepared() {
  const local = brokenRoot();
  const destination = await destinationFor(fileStore(local.file, {}), local.root);
  const before = asStored(parseState(readFileSync(local.file), 'before'));
  const write = (text) => commit(destination, { before, after: parseState(Buffer.from(text), 'after') }, {});
  return { ...local, write };
}

test('the serial is raised, whatever the command left it at', async () => {
  const { write, read, original } = await prepared();
  const { backup } = await write(stateText([], { serial: 2 }));
  expect([read(), readFileSync(backup, 'utf8')]).toEqual([stateText([], { serial: 8 }), original]);
});

test.each([
  ['another lineage', stateText([], { lineage: 'other' })],
  ['an invalid', stateText([secret('a', { schema_version: 'one' })])],
])('a result with %s is refused', async (complaint, text) => {
  const { write, read, original, backups } = await prepared();
  await expect(write(text)).rejects.toThrow(complaint);
  expect([read(), backups()]).toEqual([original, []]);
});

test('a write that cannot be read back is said to have been made', async () => {
  const { file, root } = brokenRoot();
  const destination = await destinationFor(fileStore(file, {}), root);
  const before = asStored(parseState(readFileSync(file), 'before'));
  const holds = (bytes) => (bytes === before.bytes ? Promise.resolve(true) : Promise.reject(new DoctorError('gone')));
  const writer = { ...destination.writer, lock: async () => ({ ...(await destination.writer.lock()), holds }) };
  const change = { before, after: parseState(Buffer.from(stateText([])), 'after') };
  await expect(commit({ ...destination, writer }, change, {})).rejects.toThrow(
    /was written, but could not be read back: gone\n.*\.backup/,
  );
});

test('an errored.tfstate that appears after the first look still stops the write', async () => {
  const { write, root, read, original } = await prepared();
  writeFileSync(join(root, 'errored.tfstate'), original);
  await expect(write(stateText([]))).rejects.toThrow('never saved');
  expect(read()).toBe(original);
});
