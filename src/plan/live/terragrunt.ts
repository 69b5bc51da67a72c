// Only Terragrunt knows a unit's directory, inputs and credentials, and providers need them too. So Terragrunt runs a
// stand-in for Terraform, which tells us how `plan` was called and then waits while we run the plan ourselves.
import { writeFileSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { secretsIn, withoutCredentials } from '../../support/credentials';
import type { Environment } from '../../support/environment';
import { DoctorError } from '../../support/errors';
import { socketFolder } from '../../support/private-folder';
import { shellWord } from '../../support/quote';
import type { UserCli } from '../../terraform/user-cli';

const IS_WINDOWS = process.platform === 'win32';

/**
 * These would take in other units, create a backend, or run Terraform without the stand-in. Each dependency would
 * inherit the last two, and with a shared data directory its `init` can copy its state over the unit's.
 */
const UNWANTED =
  /^((TG|TERRAGRUNT)_(ALL|GRAPH|FILTER.*|WORKING_DIR|CONFIG|BACKEND_.*|TFPATH)|TF_DATA_DIR|TF_WORKSPACE)$/;

const standIn = (settings: { engine: string; socket: string; reattach: Environment }): string => `
  const { engine, socket, reattach } = ${JSON.stringify(settings)};
  const [command, ...args] = process.argv.slice(2);
  const run = (words, more) => {
    const options = { stdio: 'inherit', env: { ...process.env, ...more } };
    return require('child_process').spawnSync(engine, [command, ...words], options).status ?? 1;
  };
  const lockFile = '.terraform.lock.hcl';
  if (command === 'plan') {
    const call = JSON.stringify({ args, cwd: process.cwd(), env: process.env });
    require('net').connect(socket).resume().write(call + '\\n');
  } else if (command === 'init' && require('fs').existsSync(lockFile)) {
    // Terragrunt copies a changed lock file back into the unit. After a bump the lock file may no longer fit.
    const words = [...args.filter((word) => !word.startsWith('-upgrade')), '-lockfile=readonly'];
    process.exitCode = run(words) && run(words, reattach);
  } else {
    process.exitCode = run(args);
    // It would copy a new lock file into the unit too.
    if (command === 'init') require('fs').rmSync(lockFile, { force: true });
  }
`;

export interface PlanCall {
  /** What follows `plan`. */
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
}

/** Runs `terragrunt plan` as `call` says, and `work` in place of Terraform's plan. */
export async function inPlaceOfPlan<T>(
  terragrunt: UserCli,
  engine: UserCli,
  { args, cwd, env }: PlanCall,
  reattach: Environment,
  work: (call: PlanCall) => Promise<T>,
): Promise<T> {
  const folder = socketFolder();
  const socket = IS_WINDOWS ? `\\\\.\\pipe\\${basename(folder.path)}` : join(folder.path, 'socket');
  const server = createServer().listen(socket);
  try {
    const TG_TF_PATH = writeStandIn(folder.path, standIn({ engine: engine.path, socket, reattach }));
    const passed = Object.fromEntries(Object.entries(env).filter(([name]) => !UNWANTED.test(name)));
    const own = { TG_TF_PATH, TG_NO_ENGINE: 'true', TG_NON_INTERACTIVE: 'true' };
    const ended = terragrunt.run(['run', '--', 'plan', ...args], { cwd, env: { ...passed, ...own } });
    const first = await Promise.race([ended, firstLine(server)]);
    if (!Array.isArray(first)) {
      const words = withoutCredentials(first.complaint, secretsIn(env));
      throw new DoctorError(`${terragrunt.name} did not get as far as the plan in ${cwd}:\n${words}`);
    }
    server.close();
    try {
      return await work(JSON.parse(first[1]));
    } finally {
      first[0].end();
      await ended;
    }
  } finally {
    server.close();
    folder.remove();
  }
}

/**
 * On Windows other users may open our pipe, but not write to it. If we stopped listening for one of them, they could
 * take the pipe's name and be sent the environment.
 */
function firstLine(server: Server): Promise<[Socket, string]> {
  return new Promise((resolve, reject) => {
    server.on('error', reject).on('connection', (connection) => {
      connection.unref().on('error', () => {});
      const lines = createInterface(connection).on('error', () => {});
      lines.once('line', (line) => resolve([connection, line]));
    });
  });
}

/** Returns the path of the executable. */
function writeStandIn(folder: string, source: string): string {
  const [script, executable] = [join(folder, 'engine.cjs'), join(folder, IS_WINDOWS ? 'engine.cmd' : 'engine')];
  const launcher = IS_WINDOWS
    ? `@"${process.execPath}" "${script}" %*\r\n`
    : `#!/bin/sh\nexec ${shellWord(process.execPath)} ${shellWord(script)} "$@"\n`;
  writeFileSync(script, source);
  writeFileSync(executable, launcher, { mode: 0o700 });
  return executable;
}
