// Starts a provider with nothing of the caller's: no credentials, no home and, where the system allows it, no network.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cleanUpOnce } from '../support/cleanup';
import { attempt } from '../support/errors';

const DISCARD_PORT = '127.0.0.1:9';
const LOGGERS = ['', '_PROTO', '_FRAMEWORK', '_HELPER_SCHEMA', '_MUX'];
const CUT_NETWORK = 'unshare -rn';
/** A socket's path has room for about 100 bytes, and the provider makes one inside its temporary directory. */
const LONGEST_TEMPORARY_PATH = 60;

// A provider outlives its parent, even a killed one. So a shell waits for our end of pipe 3 to close, and ends the group.
const WITH_WATCHDOG = '(read _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" 3<&-';

const environmentIn = (home: string): Record<string, string> => ({
  TF_PLUGIN_MAGIC_COOKIE: 'd602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2',
  PLUGIN_PROTOCOL_VERSIONS: '5,6',
  PLUGIN_MIN_PORT: '10000',
  PLUGIN_MAX_PORT: '25000',
  HOME: home,
  USERPROFILE: home,
  TMPDIR: home,
  HTTP_PROXY: `http://${DISCARD_PORT}`,
  HTTPS_PROXY: `http://${DISCARD_PORT}`,
  GCE_METADATA_HOST: DISCARD_PORT,
  AWS_EC2_METADATA_DISABLED: 'true',
  CHECKPOINT_DISABLE: '1',
  ...Object.fromEntries(LOGGERS.map((logger) => [`TF_LOG_SDK${logger}`, 'off'])),
});

let canCut: boolean | undefined;

export function canCutNetwork(): boolean {
  canCut ??=
    process.platform === 'linux' && spawnSync('/bin/sh', ['-c', `${CUT_NETWORK} true`], { env: {} }).status === 0;
  return canCut;
}

export interface Sandboxed {
  readonly child: ChildProcess;
  /** Ends it, and removes its home. */
  stop(): void;
}

export function startSandboxed(binary: string): Sandboxed {
  const isWindows = process.platform === 'win32';
  const parent = isWindows || tmpdir().length <= LONGEST_TEMPORARY_PATH ? tmpdir() : '/tmp';
  const home = attempt(`make a directory in ${parent}`, () => mkdtempSync(join(parent, 'tfdoctor-')));
  const line = [...(canCutNetwork() ? CUT_NETWORK.split(' ') : []), binary];
  const child = spawn(isWindows ? binary : '/bin/sh', isWindows ? [] : ['-c', WITH_WATCHDOG, 'sh', ...line], {
    cwd: home,
    env: environmentIn(home),
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    detached: !isWindows,
  });
  child.on('exit', () => child.stdio[3]?.destroy());
  const stop = cleanUpOnce(() => {
    child.kill('SIGKILL');
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  });
  return { child, stop };
}
