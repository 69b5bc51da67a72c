// A root of Vault groups, and a stand-in for Vault. Release 3.0.1 of the provider panics on a group with null policies.
import { onTestFinished } from 'vitest';
import { offlineEnv } from './binaries';
import { folder } from './cli';
import { standIn } from './loopback';
import { CANARY, lockFile, resourceOf, stateText } from './states';

export const TYPE = 'vault_identity_group_policies';
export const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'];

export const healthyGroup = (name) => [200, JSON.stringify({ data: { policies: [`${CANARY}-${name}`] } })];
export const nullGroup = () => [200, JSON.stringify({ data: { policies: null } })];
export const nullFor =
  (...names) =>
  (name) =>
    names.includes(name) ? nullGroup() : healthyGroup(name);

export async function vaultServer(readGroup = healthyGroup, mostLogins = Number.POSITIVE_INFINITY) {
  const seen = { logins: 0 };
  const server = await standIn(({ url: { pathname } }) => {
    if (pathname.includes('/identity/group/')) return readGroup(pathname.split('-').at(-1));
    if (!pathname.endsWith('/token/create')) return [200, '{"data":{}}'];
    return ++seen.logins > mostLogins ? [403, '{"errors":["used up"]}'] : [200, '{"auth":{"client_token":"child"}}'];
  });
  onTestFinished(server.stop);
  return Object.assign(seen, server);
}

export const groupsBlock = (label, names, more = '') => `resource "${TYPE}" "${label}" {
  for_each  = toset(${JSON.stringify(names)})
  group_id  = "g-\${each.key}"
  policies  = ["${CANARY}-\${each.key}"]
  exclusive = false
  ${more}
}
`;

export const storedGroup = (name, more = {}) => ({
  index_key: name,
  attributes: { id: `g-${name}`, group_id: `g-${name}`, policies: [`${CANARY}-${name}`], exclusive: false },
  ...more,
});

export const storedGroups = (label, names) =>
  resourceOf(
    'hashicorp/vault',
    `${TYPE}.${label}`,
    names.map((name) => storedGroup(name)),
  );

export const addressOf = (label, name) => `${TYPE}.${label}["${name}"]`;

/** The provider's address and token come from the environment. A file given as undefined is left out. */
export function vaultRoot({ url }, files = {}, host = undefined) {
  const all = {
    '.terraform.lock.hcl': lockFile({ 'hashicorp/vault': '3.0.1' }, host),
    'main.tf': groupsBlock('team', NAMES),
    'terraform.tfstate': stateText([storedGroups('team', NAMES)]),
    ...files,
  };
  const cwd = folder(Object.fromEntries(Object.entries(all).filter(([, text]) => text !== undefined)));
  const env = { ...offlineEnv('hashicorp/vault@3.0.1'), VAULT_ADDR: url, VAULT_TOKEN: CANARY, VAULT_MAX_RETRIES: '0' };
  return { cwd, env };
}
