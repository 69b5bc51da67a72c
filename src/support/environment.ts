import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

const DEFAULTS = { XDG_CACHE_HOME: '.cache', XDG_STATE_HOME: '.local/state' };

/** Our folder in one of the user's own base directories. */
export function userFolder(kind: keyof typeof DEFAULTS, env: Environment): string {
  const given = env[kind];
  return join(given && isAbsolute(given) ? given : join(env.HOME || homedir(), DEFAULTS[kind]), 'tfdoctor');
}
