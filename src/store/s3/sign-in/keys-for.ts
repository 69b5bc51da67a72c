import type { Environment } from '../../../support/environment';
import type { JsonObject } from '../../../support/json';
import { NotDirect } from '../../direct/errors';
import { contextOf } from '../../direct/open';
import { signInFailed } from '../failures';
import { loadProfiles } from '../profiles';
import { signIn } from '.';
import type { Keys } from './plan';

/** Signs in as a backend with only these settings would. The keys are new, and are not renewed. */
export async function keysFor(settings: JsonObject, env: Environment, root: string): Promise<Keys> {
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1';
  const context = await contextOf({ type: 's3', settings: { region, ...settings }, env, root });
  try {
    return await (await signIn(context, await loadProfiles(context))).credentials();
  } catch (error) {
    throw error instanceof NotDirect ? signInFailed(`${error.message}.`) : error;
  }
}
