import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyFixes, planFixes } from '../../src/index';
import { lockState } from '../../src/store/local/state-lock';
import { folder, reportOf, tfdoctor } from '../support/cli';
import { brokenRoot, isBroken, KUBECTL, rootFiles, secret, stateText } from '../support/states';

test('--yes repairs, leaves a private backup, and says that plans are stale', async () => {
  const { root, read, original, backups } = brokenRoot();
  expect(await tfdoctor(['fix', root, '--yes'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Saved plans are now stale'),
  });
  expect(isBroken(read())).toBe(false);
  expect(backups().map((file) => [readFileSync(file, 'utf8'), statSync(file).mode & 0o777])).toEqual([
    [original, 0o600],
  ]);
  expect(readdirSync(root).length).toBe(4);
});

test.each([
  [['--dry-run'], 2],
  [[], 1],
  [['--yes', '--only', 'core/empty-resource'], 2],
  [['--yes', '--provider', 'kubctl@2.0.4'], 1],
])('fix %j writes nothing', async (args, code) => {
  const { root, read, original, backups } = brokenRoot();
  expect((await tfdoctor(['fix', root, ...args])).code).toBe(code);
  expect([read(), backups()]).toEqual([original, []]);
});

test('the backup that a large state gets early is whole, or gone if nothing is written', async () => {
  const { root, file, original, backups } = brokenRoot([secret('a', { private: 'AAAA'.repeat(1e6) })]);
  const lock = lockState(file);
  expect((await tfdoctor(['fix', root, '--yes'])).code).toBe(1);
  lock.release();
  expect(readdirSync(root).length).toBe(3);
  expect((await tfdoctor(['fix', root, '--yes'])).code).toBe(0);
  expect([readdirSync(root).length, readFileSync(backups()[0], 'utf8') === original]).toEqual([4, true]);
});

test('an errored.tfstate stops the write', async () => {
  const { root, read, original } = brokenRoot();
  writeFileSync(join(root, 'errored.tfstate'), original);
  expect(await tfdoctor(['fix', root, '--yes'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('errored.tfstate'),
  });
  expect(read()).toBe(original);
});

test('a held lock stops the write, and --lock-timeout waits for it', async () => {
  const { root, file, read } = brokenRoot();
  const lock = lockState(file);
  const waiting = tfdoctor(['fix', root, '--yes', '--lock-timeout', '50s']);
  expect((await tfdoctor(['fix', root, '--yes'])).stderr).toContain(`is locked by process ${process.pid}`);
  expect(isBroken(read())).toBe(true);
  lock.release();
  expect((await waiting).code).toBe(0);
});

test('a state that changed after it was read is not written', async () => {
  const { root, file, read } = brokenRoot();
  const plan = await planFixes({ targets: [root] });
  writeFileSync(file, stateText([secret('theirs')]));
  expect((await applyFixes(plan)).targets[0].error).toContain('has changed since it was read');
  expect(read()).toBe(stateText([secret('theirs')]));
});

test('of several repairs at once, exactly one writes', async () => {
  const { root, read, backups } = brokenRoot();
  await Promise.all([1, 2, 3, 4].map(() => tfdoctor(['fix', root, '--yes', '--lock-timeout', '30s'])));
  expect([JSON.parse(read()).serial, isBroken(read()), backups().length]).toEqual([8, false, 1]);
});

test('a symbolic link stays one', async () => {
  const { file, read } = brokenRoot();
  const link = join(folder(), 'terraform.tfstate');
  symlinkSync(file, link);
  expect((await tfdoctor(['fix', link, '--yes', ...KUBECTL])).code).toBe(0);
  expect([lstatSync(link).isSymbolicLink(), isBroken(read())]).toEqual([true, false]);
});

test('--write-to saves a copy, and never over a file', async () => {
  const copy = join(folder(), 'copy');
  const args = ['fix', '-', '--yes', '--write-to', copy, ...KUBECTL];
  expect((await tfdoctor(args, { input: stateText([secret()]) })).code).toBe(0);
  expect(isBroken(readFileSync(copy, 'utf8'))).toBe(false);
  expect((await tfdoctor(args, { input: stateText([secret()]) })).stderr).toContain('already exists');
});

test('one run repairs many roots, whatever their paths', async () => {
  const cwd = folder({ ...rootFiles("zoë's root"), ...rootFiles('b/c'), 'b/cut/terraform.tfstate': '{' });
  const { code, report } = await reportOf(['fix', '--recursive', '--yes'], { cwd });
  expect(code).toBe(1);
  expect(report.targets.map(({ backup }) => backup !== undefined && existsSync(join(cwd, backup)))).toEqual([
    true,
    false,
    true,
  ]);
});

test('restore says what would be lost, and refuses another lineage', async () => {
  const { root, file, read, backups } = brokenRoot();
  await tfdoctor(['fix', root, '--yes']);
  const [backup] = backups();
  expect((await tfdoctor(['restore', root, '--list'])).stdout).toContain(backup);
  writeFileSync(file, stateText([secret('token', {}, '{}'), secret('later')], { serial: 20 }));
  expect((await tfdoctor(['restore', root, '--yes'])).stderr).toContain('would forget kubectl_manifest.later');
  expect((await tfdoctor(['restore', root, '--yes', '--force'])).code).toBe(0);
  expect([read(), backups().length]).toEqual([stateText([secret()], { serial: 21 }), 2]);
  writeFileSync(file, stateText([], { lineage: 'another' }));
  expect((await tfdoctor(['restore', root, '--yes', '--force', '--backup', backup])).stderr).toContain(
    'another lineage',
  );
});
