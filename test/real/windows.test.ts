// The command under Node for Windows, on Wine. Run by .ci/run-slow.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { dependencies } from '../../package.json';
import { GrpcClient } from '../../src/provider/grpc/calls';
import { installForWindows } from '../support/binaries';
import { exec, folder, until } from '../support/cli';
import { isBroken, KUBECTL, rootFiles, secret, stateText } from '../support/states';

/** No build of Terraform for Windows is at hand, so this takes the lock with the arguments that Terraform gives. */
const HOLDER = `const [fs, koffi] = [require('fs'), require('koffi')];
  const handle = koffi.load(null).func('intptr uv_get_osfhandle(int)')(fs.openSync('terraform.tfstate', 'r+'));
  const lock = koffi.load('kernel32.dll').func('int LockFileEx(intptr, uint32, uint32, uint32, uint32, void *)');
  if (lock(handle, 3, 0, 0, 0xffffffff, Buffer.alloc(32))) fs.writeFileSync('held', '');
  setInterval(() => fs.existsSync('go') && process.exit(), 100);`;

describe.runIf(process.env.WINE)('on Windows', () => {
  const home = folder({ 'package.json': JSON.stringify({ dependencies }), 'holder.js': HOLDER });
  const env = { WINEPREFIX: join(home, 'wine'), WINEDEBUG: '-all' };
  const onDrive = (path) => `Z:${path}`.replaceAll('/', '\\');
  let [node, runs] = ['', 0];

  /** Node under Wine cannot use the streams that Linux hands it, so cmd gives it files. */
  async function wine(cwd, program, ...args) {
    const out = `out-${runs++}`;
    const script = `wine cmd /c "$@" ">${out}" "2>&1" "<NUL" </dev/null >/dev/null 2>&1`;
    const { code } = await exec('sh', ['-c', script, 'sh', onDrive(program), ...args], { cwd, env });
    return { code, output: readFileSync(join(cwd, out), 'utf8') };
  }
  const tfdoctor = (cwd, ...args) => wine(cwd, node, onDrive(join(home, 'bin/tfdoctor.js')), ...args);
  const ports = (cwd, task) => wine(cwd, node, onDrive(join(home, 'ports.js')), task);

  beforeAll(async () => {
    node = join(installForWindows('nodejs', '22'), 'node.exe');
    for (const part of ['bin', 'dist']) cpSync(part, join(home, part), { recursive: true });
    const helper = { entryPoints: ['test/support/windows-ports.ts'], outfile: join(home, 'ports.js') };
    buildSync({ ...helper, bundle: true, platform: 'node', packages: 'external' });
    execFileSync('npm', ['install', '--silent', '--os=win32', '--cpu=x64', '--ignore-scripts'], { cwd: home });
    await exec('unshare', ['-rn', 'sh', '-c', 'wineboot -i; winecfg -v win10; wineserver -w'], { env });
  });
  afterAll(() => exec('wineserver', ['-k'], { env }));

  test('fix and restore write in place', async () => {
    const cwd = folder({ 'terraform.tfstate': stateText([secret()]) });
    const stored = () => readFileSync(join(cwd, 'terraform.tfstate'), 'utf8');
    const fixed = await tfdoctor(cwd, 'fix', '--yes', ...KUBECTL);
    expect([fixed.code, isBroken(stored())], fixed.output).toEqual([0, false]);
    expect([(await tfdoctor(cwd, 'restore', '--yes')).code, isBroken(stored())]).toEqual([0, true]);
  });

  test('a report for a code host names files with forward slashes', async () => {
    const cwd = folder(rootFiles('envs/eu'));
    const { output } = await tfdoctor(cwd, 'check', '--recursive', '--format', 'github');
    expect(output).toContain('file=envs/eu/.terraform.lock.hcl');
  });

  test("a lock like Terraform's stops a repair, until it is released", async () => {
    const cwd = folder({ 'terraform.tfstate': stateText([secret()]) });
    const holder = wine(cwd, node, onDrive(join(home, 'holder.js')));
    await until(() => existsSync(join(cwd, 'held')), 'the lock');
    const refused = await tfdoctor(cwd, 'fix', '--yes', ...KUBECTL);
    writeFileSync(join(cwd, 'go'), '');
    await holder;
    expect(refused).toEqual({ code: 1, output: expect.stringContaining('is locked by') });
    expect((await tfdoctor(cwd, 'fix', '--yes', ...KUBECTL)).code).toBe(0);
  });

  // Wine has only one user. It knows no owner for a process of Linux, so this one plays the stranger.
  test('the proxy answers a process of the same user, and no other', async () => {
    const cwd = folder();
    const served = ports(cwd, 'serve');
    const port = () => Number(/port-(\d+)/.exec(readdirSync(cwd).join())?.[1]);
    await until(port, 'the proxy');
    const stranger = new GrpcClient(createConnection(port(), '127.0.0.1'));
    const reply = await stranger.call('/tfplugin6.Provider/GetProviderSchema', Buffer.of()).catch(String);
    writeFileSync(join(cwd, 'go'), '');
    expect([(await served).output.trim(), reply]).toEqual(['answered', 'Error: the connection broke']);
  });

  test('a provider without TLS is not used', async () => {
    expect((await ports(folder(), 'start')).output).toContain('it offers no TLS certificate');
  });
});
