import type { BackendContext } from '../../direct/backend';
import { signInFailed } from '../failures';
import type { Profiles } from '../profiles';
import { addressOf, type ServiceAddress } from '../services';
import { type Keys, planSignIn, type SignInPlan, type Source } from './plan';

export interface Session {
  /** Equal for roots that sign in as the same identity. It may hold credentials, and is never shown. */
  readonly key: unknown;
  credentials(): Promise<Keys>;
}

/** Credentials are renewed this long before they expire, since a prompt can stay open for longer than they last. */
const RENEWAL_MILLISECONDS = 60_000;

export async function signIn(context: BackendContext, profiles: Profiles): Promise<Session> {
  const [plan, sts] = [planSignIn(context, profiles), addressOf('sts', context, profiles)];
  const key = [plan, sts];
  const credentials = renewing(plan, sts, context);
  await checkAccount(await credentials(), key, sts, context);
  return { key, credentials };
}

/** Each step is shared by the roots that have it in common: one login may lead to a role in each of many accounts. */
function renewing({ source, roles }: SignInPlan, sts: ServiceAddress, context: BackendContext): () => Promise<Keys> {
  const role = roles.at(-1);
  const usesSts = role || source.kind === 'web identity';
  async function fetchKeys(): Promise<Keys> {
    if (!role) return fromSource(source, sts, context);
    const earlier = await renewing({ source, roles: roles.slice(0, -1) }, sts, context)();
    return (await import('./sts')).stsAt(sts, context).assume(role, earlier);
  }
  return context.once(['aws credentials', source, roles, usesSts ? sts : sts.connection], () => {
    let latest = fetchKeys();
    return async () => {
      const seen = latest;
      const { expiration } = await seen;
      if (seen === latest && expiration && expiration.getTime() - Date.now() < RENEWAL_MILLISECONDS) {
        latest = fetchKeys();
      }
      // A copy, because the SDK writes into it.
      return { ...(await latest) };
    };
  });
}

async function fromSource(source: Source, sts: ServiceAddress, context: BackendContext): Promise<Keys> {
  if (source.kind === 'keys') return source.keys;
  if (source.kind === 'web identity') return (await import('./sts')).stsAt(sts, context).assumeWithWebIdentity(source);
  const { fromCachedLogin, fromContainer, fromInstance, fromProcess } = await import('./sources');
  if (source.kind === 'process') return fromProcess(source.command, context);
  if (source.kind === 'container') return fromContainer(context);
  if (source.kind === 'instance') return fromInstance(source.endpoint, context);
  return fromCachedLogin(source, sts, context);
}

async function checkAccount(keys: Keys, key: unknown, sts: ServiceAddress, context: BackendContext): Promise<void> {
  const { settings } = context;
  const [allowed, forbidden] = [settings.list('allowed_account_ids'), settings.list('forbidden_account_ids')];
  if (!allowed && !forbidden) return;
  // With both of these Terraform does not ask, and so knows no account.
  const isUnknown = settings.flag('skip_credentials_validation') && settings.flag('skip_requesting_account_id');
  const ask = async () => (await import('./sts')).stsAt(sts, context).accountOf(keys);
  const account = isUnknown ? 'unknown' : await context.once(['aws account', key], ask);
  if (forbidden?.includes(account)) throw signInFailed(`the account ${account} is in forbidden_account_ids.`);
  if (allowed && !allowed.includes(account))
    throw signInFailed(`the account ${account} is not in allowed_account_ids.`);
}
