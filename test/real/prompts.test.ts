// Drives the prompts through a pseudo-terminal, with util-linux's script.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder, tfdoctor } from '../support/cli';
import { brokenRoot, CANARY, isBroken, rootFiles, secret } from '../support/states';
import { converse as type } from '../support/terminal';

const DOWN = '\u001b[B';
const KEYS = {
  apply: '\r',
  skip: `${DOWN}\r`,
  all: `${DOWN}${DOWN}\r`,
  quit: `${DOWN.repeat(4)}\r`,
  yes: 'y\r',
  no: 'n\r',
  'Ctrl-C': '\u0003',
};

const converse = (args, answers, cwd) =>
  type(
    args,
    answers.map((answer) => KEYS[answer]),
    { cwd },
  );

const three = () => brokenRoot(['a', 'b', 'c'].map((name) => secret(name)));
const stillBroken = (text) =>
  JSON.parse(text).resources.flatMap((resource) => (isBroken(JSON.stringify(resource)) ? resource.name : []));

test('each question shows the cause, the better cure and a redacted preview, and there is one write', async () => {
  const { root, read, backups } = three();
  const { code, screen } = await converse(['fix', root], ['apply', 'skip', 'apply']);
  expect([code, stillBroken(read()), JSON.parse(read()).serial, backups().length]).toEqual([2, ['b'], 8, 1]);
  for (const text of ['takes stringData for a map', 'Upgrade to 2.1.0', 'null -> {}', 'serial 7'])
    expect(screen).toContain(text);
  expect(screen).not.toContain(CANARY);
});

test.each([
  [['apply', 'Ctrl-C'], 130],
  [['apply', 'quit', 'no'], 2],
  [['quit'], 2],
])('%j writes nothing', async (answers, code) => {
  const { root, read, original, backups } = three();
  expect((await converse(['fix', root], answers)).code).toBe(code);
  expect([read(), backups()]).toEqual([original, []]);
});

test('Ctrl-C at a later root writes nothing to an earlier one', async () => {
  const cwd = folder({ ...rootFiles('a'), ...rootFiles('b') });
  expect((await converse(['fix', 'a', 'b'], ['apply', 'Ctrl-C'], cwd)).code).toBe(130);
  expect(isBroken(readFileSync(join(cwd, 'a/terraform.tfstate'), 'utf8'))).toBe(true);
});

test('quitting can keep what was accepted', async () => {
  const { root, read } = three();
  await converse(['fix', root], ['apply', 'quit', 'yes']);
  expect(stillBroken(read())).toEqual(['b', 'c']);
});

test('one answer repairs one fault in 200 states', async () => {
  const cwd = folder(Object.assign({}, ...Array.from({ length: 200 }, (_, index) => rootFiles(`r${index}`))));
  expect((await converse(['fix', '--recursive'], ['all'], cwd)).code).toBe(0);
  expect((await tfdoctor(['check', '--recursive'], { cwd })).stdout).toContain(
    'No known faults in 200 instances of 200 states',
  );
});

test('restore asks first', async () => {
  const { root, read } = brokenRoot();
  await tfdoctor(['fix', root, '--yes']);
  await converse(['restore', root], ['no']);
  expect(isBroken(read())).toBe(false);
  await converse(['restore', root], ['yes']);
  expect(isBroken(read())).toBe(true);
});
