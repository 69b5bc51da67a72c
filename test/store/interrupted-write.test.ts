import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { fix } from '../../src/index';
import { tfdoctor } from '../support/cli';
import { brokenRoot, secret } from '../support/states';

const faulty = (fault) => ({
  env: { NODE_OPTIONS: `--require "${resolve('test/support/interrupt.cjs')}"`, FAULT: fault },
});

// `null` gives way to `{}`, which is shorter, and `~` too, which is longer.
test.each(['kill', 'full'].flatMap((kind) => ['null', '~'].map((token) => [kind, token])))(
  'after "%s" at any step of patching %s, the state is old, new, or unloadable and recovered',
  async (kind, token) => {
    const seen = new Set();
    for (let step = 1; !seen.has('finished'); step++) {
      const { root, original, read, backups } = brokenRoot([
        secret('a', {}, token),
        secret('b', {}, token),
        secret('c', {}, token),
      ]);
      const repaired = original.replaceAll(`stringData: ${token}`, 'stringData: {}');
      const withoutSerial = (text) => text.replace(/"serial": \d+/, '').trimEnd();
      const { code, stderr } = await tfdoctor(['fix', root, '--yes'], faulty(`${kind}:${step}`));
      if (code === 0) seen.add('finished');
      if (kind === 'full' && code !== 0) expect(stderr).toMatch(/^tfdoctor: cannot .*: the disk is full/);

      const left = read();
      const outcome = left[0] === '!' ? 'unloadable' : left.trimEnd() === original.trimEnd() ? 'old' : 'new';
      seen.add(outcome);
      if (outcome === 'new') expect(left).toBe(repaired.replace('"serial": 7', '"serial": 8'));
      if (outcome !== 'old') expect(readFileSync(backups()[0], 'utf8')).toBe(original);
      if (outcome === 'unloadable') expect((await tfdoctor(['check', root])).stderr).toContain('tfdoctor restore');
      expect((await tfdoctor(['fix', root, '--yes'])).code).toBe(0);
      expect(withoutSerial(read())).toBe(withoutSerial(repaired));
    }
    expect([...seen].sort()).toEqual(['finished', 'new', 'old', 'unloadable']);
  },
  180_000,
);

test("another run's write that is under way is not undone as if it were torn", async () => {
  const { root, file, read } = brokenRoot();
  await fix({ targets: [root] });
  const whole = read();
  writeFileSync(file, `!${whole.slice(1)}`);
  const recover = () => {
    writeFileSync(file, whole);
    return true;
  };
  await fix({ targets: [root], recover });
  expect(read()).toBe(whole);
});
