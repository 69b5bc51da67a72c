// Stopping is for good, so this test has a file of its own.
import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { complain } from '../../src/cli/console';
import { stop } from '../../src/cli/signals';
import { commit, destinationFor } from '../../src/repair/commit';
import { asStored } from '../../src/repair/stored-state';
import { parseState } from '../../src/state/parse';
import { fileStore } from '../../src/store/local/store';
import { DoctorError } from '../../src/support/errors';
import { brokenRoot, stateText } from '../support/states';

vi.mock('../../src/cli/console');

test('a signal after a write that failed halfway says so, and names the backup', async () => {
  const { file, root } = brokenRoot();
  const destination = await destinationFor(fileStore(file, {}), root);
  const write = () => Promise.reject(new DoctorError('the connection broke.'));
  const writer = { ...destination.writer, lock: async () => ({ ...(await destination.writer.lock()), write }) };
  const before = asStored(parseState(readFileSync(file), 'before'));
  const after = parseState(Buffer.from(stateText([])), 'after');
  await expect(commit({ ...destination, writer }, { before, after }, {})).rejects.toThrow('broke');

  vi.spyOn(process, 'exit').mockImplementation(() => undefined);
  await stop(130);
  expect(complain.mock.calls.flat()).toEqual([
    expect.stringMatching(/broke\.\n.*\.backup/),
    'interrupted. Nothing else was written.',
  ]);
});
