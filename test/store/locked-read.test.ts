// Windows refuses to read a file that Terraform has locked. Wine does not, so the refusal is made up here.
import { expect, test, vi } from 'vitest';
import { fix } from '../../src/index';
import { brokenRoot, isBroken } from '../support/states';

const lock = vi.hoisted(() => ({ refusals: 0 }));

vi.mock('node:fs', async (original) => {
  const fs = await original();
  function readFileSync(file, ...rest) {
    if (String(file).endsWith('terraform.tfstate') && lock.refusals-- > 0) {
      throw Object.assign(new Error(), { code: 'EBUSY' });
    }
    return fs.readFileSync(file, ...rest);
  }
  return { ...fs, readFileSync };
});

test('a repair waits for a state that it cannot read, but only with a lock timeout', async () => {
  const { root, read } = brokenRoot();
  lock.refusals = 3;
  const refused = await fix({ targets: [root] });
  expect(refused.targets[0].error).toContain('another process has locked it');
  await fix({ targets: [root], lockTimeout: 60 });
  expect([lock.refusals < 0, isBroken(read())]).toEqual([true, false]);
});
