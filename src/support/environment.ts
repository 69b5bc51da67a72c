import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

const DEFAULTS = { XDG_CACHE_HOME: '.cache', XDG_STATE_HOME: '.local/state' };

/** tfdoctor's folder in the user's XDG cache or state directory. */
export function userFolder(kind: keyof typeof DEFAULTS, env: Environment): string {
  const given = env[kind];
  return join(given && isAbsolute(given) ? given : join(env.HOME || homedir(), DEFAULTS[kind]), 'tfdoctor');
}
