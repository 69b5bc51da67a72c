// Runs the Terragrunt commands that only evaluate a unit, and keeps them from doing anything else.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { refusal } from '../../store/through-cli/access';
import type { Environment } from '../../support/environment';
import { DoctorError } from '../../support/errors';
import { type Json, parseJson } from '../../support/json';
import { privateFolder } from '../../support/private-folder';
import { shellWord } from '../../support/quote';
import { namesTerragrunt } from '../../terraform/terragrunt-binary';
import { type Completion, UserCli } from '../../terraform/user-cli';
import { chooseCli } from '../choose-cli';

export interface TerragruntOptions {
  readonly env: Environment;
  readonly binary?: string;
}

/** Settings that would make a command write, take in other units, or print something else. */
const UNWANTED =
  /^(TG|TERRAGRUNT)_(RENDER_.*|FIND_.*|ALL|GRAPH|FILTER.*|WORKING_DIR|CONFIG|SOURCE(_UPDATE)?|BACKEND_.*|PROVIDER_CACHE|(DEPENDENCY_)?FETCH_.*|LOG_.*|TFPATH)$/;

/**
 * To fetch a dependency's outputs, Terragrunt downloads its source, runs its hooks, and then `init`. A source that does
 * not parse stops it before all that, and it goes on with the mock outputs.
 */
const NO_SOURCE = 'none::%zz';

/** `log` has Terragrunt's warnings. */
export async function askTerragrunt(
  unit: string,
  args: readonly string[],
  options: TerragruntOptions,
): Promise<{ answer: Json; log: string }> {
  const terragrunt = UserCli.find([namesTerragrunt(options) ? (options.binary as string) : 'terragrunt'], options.env);
  if (!terragrunt) throw new DoctorError(`${unit} is a Terragrunt unit, and terragrunt is not installed.`);
  const env = {
    ...Object.fromEntries(Object.entries(options.env).filter(([name]) => !UNWANTED.test(name))),
    TG_NO_COLOR: 'true',
    TG_NON_INTERACTIVE: 'true',
    TG_LOG_LEVEL: 'warn',
    TG_LOG_FORMAT: 'bare',
    // Whatever else happens, there is no program to run `init` with. This path is below a file, so it cannot exist.
    TG_TF_PATH: join(process.execPath, 'terraform'),
    TG_NO_ENGINE: 'true',
    // As a flag, this would stop a Terragrunt that does not have it yet.
    TG_FIND_READING: 'true',
  };
  const more: Record<string, string | undefined> = { TG_SOURCE: NO_SOURCE };
  const run = (): Promise<Completion> => terragrunt.run(args, { cwd: unit, env: { ...env, ...more } });
  const scratch = privateFolder();
  let done: Completion;
  try {
    done = await run();
    if (!done.isOk && done.complaint.includes(' -version')) {
      more.TG_TF_PATH = versionOnlyProgram(unit, scratch.path, options);
      done = await run();
    }
    // That function parses the source too.
    if (!done.isOk && done.complaint.includes('get_working_dir')) {
      more.TG_SOURCE = undefined;
      done = await run();
    }
  } finally {
    scratch.remove();
  }

  const output = done.stdout.toString().trimEnd();
  // What `run_cmd` prints comes first, and need not end with a line feed.
  const starts = [...output.matchAll(/\{"|\[\s*[{\]]/g)].map(({ index }) => index);
  for (const start of done.isOk ? starts : []) {
    const answer = parseJson(output.slice(start));
    if (answer) return { answer, log: done.complaint };
  }
  const complaint = done.complaint.replace(/^WARN.*\n?/gm, '').replace(/^ERRO\S* +(\d+:.*\n?)?/gm, '');
  const { message } = refusal({ name: terragrunt.name, root: unit }, args[0] as string, { ...done, complaint });
  const mayBeTooOld = /unknown command|no command named|not defined|not a valid flag| -version/.test(complaint);
  throw new DoctorError(mayBeTooOld ? `${message}\nTerragrunt must be version 0.85.1 or later.` : message);
}

/** Before version 1, Terragrunt asks Terraform for its version. This script passes that question on, and no other. */
function versionOnlyProgram(unit: string, scratch: string, options: TerragruntOptions): string {
  const { cli } = chooseCli(unit, namedProgram(options), false, options.env);
  const script = join(scratch, cli.name);
  writeFileSync(script, `#!/bin/sh\n[ "$1" = -version ] && exec ${shellWord(cli.path)} -version\n`, { mode: 0o700 });
  return script;
}

/** The Terraform or OpenTofu that the user has told Terragrunt to run. */
export const namedProgram = (options: TerragruntOptions): string | undefined =>
  (namesTerragrunt(options) ? undefined : options.binary) || options.env.TG_TF_PATH || undefined;
