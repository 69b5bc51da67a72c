// A fleet's repairs wait until a root has shown that each provider in the options is not mistyped.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fix } from '../../src/index';
import { folder } from '../support/cli';

const KUBECTL = readFileSync('fixtures/kubectl/null-string-data/broken.tfstate', 'utf8');
const AWS = readFileSync('fixtures/aws/batch-job-queue-v0/broken.tfstate', 'utf8');

function fleet(provider) {
  const top = folder({ 'a/s.tfstate': KUBECTL, 'b/s.tfstate': AWS });
  const targets = ['a', 'b'].map((name) => join(top, name, 's.tfstate'));
  const options = { targets, providers: ['alekc/kubectl@2.0.4', provider], concurrency: 1 };
  return { options, first: targets[0], files: () => readdirSync(join(top, 'a')) };
}

test('an early root is repaired once a later one names the provider', async () => {
  const { options, first, files } = fleet('aws@5.100.0');
  const [{ written, backup, findings }] = (await fix(options)).targets;
  expect({ written, findings }).toEqual({ written: true, findings: [] });
  expect(readFileSync(backup, 'utf8')).toBe(KUBECTL);
  expect(readFileSync(first, 'utf8')).not.toBe(KUBECTL);
  expect(files()).toHaveLength(2);
});

test('nothing is written if no root names it', async () => {
  const { options, first, files } = fleet('awz@5.100.0');
  expect((await fix(options)).errors).toHaveLength(1);
  expect(readFileSync(first, 'utf8')).toBe(KUBECTL);
  expect(files()).toEqual(['s.tfstate']);
});

test('a state that became unreadable while it waited is reported and left alone', async () => {
  const { options, first } = fleet('aws@5.100.0');
  const { targets } = await fix({ ...options, onProgress: () => writeFileSync(first, '{"version": 4, "ser') });
  expect(targets[0]).toMatchObject({ error: expect.stringContaining('s.tfstate'), patched: undefined });
  expect(readFileSync(first, 'utf8')).toBe('{"version": 4, "ser');
});
