// Drives the prompts through a pseudo-terminal, with util-linux's script.
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { shellWord } from '../../src/support/quote';
import { CLI, folder, start, tfdoctor, until } from '../support/cli';
import { brokenRoot, CANARY, isBroken, rootFiles, secret } from '../support/states';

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

/** Gives each answer once a new question is on the screen. */
async function converse(args, answers, cwd) {
  const command = `stty cols 120 rows 50; exec ${[process.execPath, CLI, ...args].map(shellWord).join(' ')}`;
  const { child, output, done } = start('script', ['-qefc', command, '/dev/null'], {
    input: null,
    cwd,
    env: { TERM: 'xterm', SHELL: '/bin/sh' },
  });
  const screen = () => stripVTControlCharacters(output().stdout);
  for (const [index, answer] of answers.entries()) {
    await until(
      () =>
        /^\? /m.test(
          screen()
            .split('✔')
            .slice(index)
            .join('')
            .replace(/(?=\? [A-Z])/g, '\n'),
        ) && screen().split('✔').length > index,
      `question ${index + 1}`,
    );
    child.stdin.write(KEYS[answer]);
  }
  return { code: (await done).code, screen: screen() };
}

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
