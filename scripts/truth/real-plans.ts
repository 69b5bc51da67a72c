// The truth: what a refreshing plan shows after a bump, and did not show before it.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { exec } from '../../test/support/processes';
import { type Case, environmentOf, nameOf, type Versions } from './case';
import { SERVERS } from './servers';

export interface Problem {
  /** "error", or what the plan does to the object. */
  readonly kind: string;
  readonly address?: string;
  /** As FILE:LINE, for an error that Terraform gives no address. */
  readonly line?: string;
}

export const truthFile = (work: string): string => join(work, 'truth.json');

export const readTruth = (work: string, bump: Versions): Problem[] =>
  JSON.parse(readFileSync(truthFile(work), 'utf8'))[nameOf(bump)];

/** Leaves in `work` the truth, the output of each plan, and a `clone` with the state and the old lock file. */
export async function recordTruth(source: string, setup: Case, work: string): Promise<void> {
  const top = join(work, 'applied');
  const cwd = join(top, setup.roots.at(-1) ?? '');
  rmSync(work, { recursive: true, force: true });
  cpSync(source, top, { recursive: true });
  const server = setup.server && (await SERVERS[setup.server]());
  const run = (line: string, bump: Versions = {}, root = cwd) => {
    const env = { ...environmentOf(setup, { ...setup.from, ...bump }), ...server?.env, TG_TF_FORWARD_STDOUT: 'true' };
    return exec(setup.cli, line.split(' '), { cwd: root, env });
  };
  const mustRun = async (...args: Parameters<typeof run>): Promise<void> => {
    const { code, stderr } = await run(...args);
    if (code !== 0) throw new Error(`${source}: ${args[0]} failed:\n${stderr}`);
  };
  const plan = async (bump: Versions): Promise<Problem[]> => {
    const name = join(work, nameOf(bump) || 'old');
    const { code, stdout, stderr } = await run(`plan -json -out=${name}.plan`, bump);
    writeFileSync(`${name}.log`, stdout + stderr);
    const problems = stdout.split('\n').flatMap(problemsIn);
    if (code !== 0 && !problems.some(({ kind }) => kind === 'error')) throw new Error(`${source}:\n${stderr}`);
    return problems;
  };

  try {
    for (const root of setup.roots.map((name) => join(top, name))) {
      await mustRun('init -no-color', {}, root);
      if (setup.workspace && root === cwd) await mustRun(`workspace new ${setup.workspace}`);
      await mustRun('apply -auto-approve -no-color', {}, root);
    }
    if (existsSync(join(top, 'after-apply'))) cpSync(join(source, 'after-apply'), top, { recursive: true });
    const isTracked = (path: string): boolean => !/^(\.terraform|\.terragrunt-cache|after-apply)$/.test(basename(path));
    cpSync(top, join(work, 'clone'), { recursive: true, filter: isTracked });

    const pending = new Set((await plan({})).map((problem) => JSON.stringify(problem)));
    const truth: Record<string, Problem[]> = {};
    for (const bump of setup.bumps) {
      await mustRun('init -upgrade -no-color', bump);
      truth[nameOf(bump)] = (await plan(bump)).filter((problem) => !pending.has(JSON.stringify(problem)));
    }
    writeFileSync(truthFile(work), JSON.stringify(truth, null, 2));
  } finally {
    await server?.stop();
  }
}

function problemsIn(line: string): Problem[] {
  const { type, change, diagnostic } = JSON.parse(line.startsWith('{') ? line : '{}');
  if (type === 'planned_change' && ['create', 'update', 'replace', 'delete'].includes(change.action)) {
    return [{ kind: change.action === 'delete' ? 'destroy' : change.action, address: change.resource.addr }];
  }
  if (diagnostic?.severity !== 'error') return [];
  const { address, range } = diagnostic;
  return [{ kind: 'error', address, line: range && `${basename(range.filename)}:${range.start.line}` }];
}
