// Starts a provider's process, either cut off from everything of the user's or as Terraform would start it.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { cleanUpOnce } from '../support/cleanup';
import { unique } from '../support/collections';
import type { Environment } from '../support/environment';
import { socketFolder } from '../support/private-folder';
import { bridgeCommand, serveBridge } from './bridge';

/** No credentials, no home and, where the system allows it, no network. */
export interface Isolated {
  readonly kind: 'isolated';
  /** Added to the few variables that the provider gets anyway. */
  readonly env?: Readonly<Record<string, string>>;
  /** Default: an empty directory. */
  readonly cwd?: string;
  /** Ports on 127.0.0.1 where our stand-in servers listen. The provider reaches them at the same address. */
  readonly ports?: readonly number[];
}

/** With the user's environment and network, in the root's directory. */
export interface Live {
  readonly kind: 'live';
  readonly env: Environment;
  readonly cwd: string;
}

export type Isolation = Isolated | Live;

const DISCARD_PORT = '127.0.0.1:9';
const LOGGERS = ['', '_PROTO', '_FRAMEWORK', '_HELPER_SCHEMA', '_MUX'];
const CUT_NETWORK = 'unshare -rn';
const IS_WINDOWS = process.platform === 'win32';

// A provider would outlive us if we were killed. So a shell waits for our end of pipe 3 to close, and ends the group.
const WITH_WATCHDOG = '(read _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" 3<&-';

/** The provider makes its socket in `temporary`. On Windows it listens on a loopback port in the given range. */
const pluginEnvironment = (temporary: string): Environment => ({
  TF_PLUGIN_MAGIC_COOKIE: 'd602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2',
  PLUGIN_PROTOCOL_VERSIONS: '5,6',
  PLUGIN_MIN_PORT: '10000',
  PLUGIN_MAX_PORT: '25000',
  TMPDIR: temporary,
  ...Object.fromEntries(LOGGERS.map((logger) => [`TF_LOG_SDK${logger}`, 'off'])),
});

const isolatedEnvironment = (home: string): Environment => ({
  HOME: home,
  USERPROFILE: home,
  HTTP_PROXY: `http://${DISCARD_PORT}`,
  HTTPS_PROXY: `http://${DISCARD_PORT}`,
  GCE_METADATA_HOST: DISCARD_PORT,
  AWS_EC2_METADATA_DISABLED: 'true',
  CHECKPOINT_DISABLE: '1',
  // Go spends two fifths of a large provider's start on collecting garbage, unless it may use more memory.
  GOGC: '400',
  GOMEMLIMIT: '1GiB',
});

let canCut: boolean | undefined;

export function canCutNetwork(): boolean {
  canCut ??=
    process.platform === 'linux' && spawnSync('/bin/sh', ['-c', `${CUT_NETWORK} true`], { env: {} }).status === 0;
  return canCut;
}

export interface Sandboxed {
  readonly child: ChildProcess;
  /** Ends it, and removes its temporary files. */
  stop(): void;
}

/** `env` is added to the provider's environment. */
export function startSandboxed(binary: string, isolation: Isolation, env?: Environment): Sandboxed {
  const home = socketFolder();
  const isIsolated = isolation.kind === 'isolated';
  const isCut = isIsolated && canCutNetwork();
  const ports = isCut ? unique(isolation.ports ?? []) : [];
  const isBridged = ports.length > 0;
  const line = [...(isCut ? CUT_NETWORK.split(' ') : []), ...(isBridged ? bridgeCommand(ports) : []), binary];
  const child = spawn(IS_WINDOWS ? binary : '/bin/sh', IS_WINDOWS ? [] : ['-c', WITH_WATCHDOG, 'sh', ...line], {
    cwd: isolation.cwd ?? home.path,
    env: {
      ...(isIsolated && isolatedEnvironment(home.path)),
      ...isolation.env,
      ...pluginEnvironment(home.path),
      ...env,
    },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe', isBridged ? 'ipc' : 'ignore'],
    detached: !IS_WINDOWS,
  });
  if (isBridged) serveBridge(child, ports);
  child.on('exit', () => child.stdio[3]?.destroy());
  const stop = cleanUpOnce(() => {
    child.kill('SIGKILL');
    home.remove();
  });
  return { child, stop };
}
