import { expect, test } from 'vitest';
import { exec, tfdoctor } from '../support/cli';

const script = (await tfdoctor(['completion', 'bash'])).stdout;

test.each([
  ['ch', 'check'],
  ['fix --dry', '--dry-run'],
  ['check --format sa', 'sarif'],
  ['restore --dry-r-no', ''],
])('bash completes "%s"', async (typed, expected) => {
  const run = `COMP_WORDS=(tfdoctor ${typed}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _tfdoctor; echo "\${COMPREPLY[@]}"`;
  expect((await exec('bash', ['-c', script + run])).stdout).toBe(`${expected}\n`);
});

test("each command's help ends with examples", async () => {
  const names = (await tfdoctor(['--help'])).stdout.match(/(?<=^ {2})(?!help|tfdoctor)[a-z]+(?= )/gm);
  expect(names).toContain('check');
  for (const name of names) {
    expect((await tfdoctor([name, '--help'])).stdout, name).toMatch(/\nExamples:\n(.*\n)*.*tfdoctor .*\n(.*\n)?$/);
  }
});
