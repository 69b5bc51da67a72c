import { expect, test } from 'vitest';
import { parseBackendConfig } from '../../src/evidence/configuration/setting-files';
import { folder, tfdoctor } from '../support/cli';
import { rootFiles } from '../support/states';

test.each(['hunter2', 'password:hunter2', 'wJal/hunter2', 'Xhunter2=='])(
  'the mistyped %s is not shown',
  async (text) => {
    const { message } = await parseBackendConfig(folder(), [text]).catch((error) => error);
    expect(message).toContain('NAME=VALUE');
    expect(message).not.toContain('hunter2');
  },
);

test('a missing file is named, and one that is there may have any name', async () => {
  const root = folder({ prod: 'key = "a"\n' });
  await expect(parseBackendConfig(root, ['prod.tfbackend'])).rejects.toThrow('prod.tfbackend');
  expect(await parseBackendConfig(root, ['prod'])).toEqual({ key: 'a' });
});

test('a root without a backend ignores such a value, and its next steps leave it out', async () => {
  const args = ['check', 'a', '--backend-config', 'hunter2', '--backend-config', 'key=a'];
  const { stdout, stderr } = await tfdoctor(args, { cwd: folder(rootFiles('a')) });
  expect(stdout).toContain('--backend-config key=a');
  expect(stdout + stderr).not.toContain('hunter2');
});
