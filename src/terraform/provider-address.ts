import { parseTraversal } from './traversal';

export const TERRAFORM_REGISTRY = 'registry.terraform.io';
export const OPENTOFU_REGISTRY = 'registry.opentofu.org';
export const BUILT_IN = 'terraform.io/builtin/terraform';

export interface Provider {
  /** `host/namespace/type`, in lower case. */
  readonly address: string;
  /** `namespace/type`. Rules name a provider in this way, and match it under any host. */
  readonly source: string;
  readonly host: string;
  /** `-` in an address left by Terraform 0.12. */
  readonly namespace: string;
  readonly type: string;
}

/** A `provider` field: one configuration of a provider. */
export interface ProviderConfig {
  readonly provider: Provider;
  /** `module.a.module.b`, or empty in the root module. */
  readonly module: string;
  readonly alias: string | undefined;
}

const known = new Map<string, Provider>();

/** Equal addresses give the same object, so providers can be compared and used as keys. */
export function parseProvider(text: string): Provider | undefined {
  const parts = /^(?:(?:([\w.:-]+)\/)?([a-z0-9][\w-]*|-)\/)?([a-z0-9][a-z0-9-]*)$/.exec(text.toLowerCase());
  if (!parts) return undefined;
  const [, host = TERRAFORM_REGISTRY, namespace = 'hashicorp', type = ''] = parts;
  const address = `${host}/${namespace}/${type}`;
  if (!known.has(address)) known.set(address, { address, source: `${namespace}/${type}`, host, namespace, type });
  return known.get(address);
}

export const isPublic = ({ host }: Provider): boolean => host === TERRAFORM_REGISTRY || host === OPENTOFU_REGISTRY;

/** The program that owns the registry `host`. A private registry counts as Terraform's. */
export const programOf = (host: string | undefined): string => (host === OPENTOFU_REGISTRY ? 'tofu' : 'terraform');

/** The two public registries serve the same releases. */
export const isSameProvider = (a: Provider, b: Provider): boolean =>
  a === b || (a.source === b.source && isPublic(a) && isPublic(b));

export const displayName = (provider: Provider): string => (isPublic(provider) ? provider.source : provider.address);

/** `keyed` allows OpenTofu's `.alias["key"]`, which only an instance's own `provider` field may have. */
export function parseProviderConfig(text: string, keyed: boolean): ProviderConfig | undefined {
  const steps = parseTraversal(text) ?? [];
  const modules: string[] = [];
  while (steps[0]?.name === 'module' && steps[1]?.name) modules.push(`module.${steps.splice(0, 2)[1]?.name}`);
  const [keyword, which, alias, key, ...rest] = steps;
  if (keyword?.name !== 'provider' || !which || rest.length > 0) return undefined;
  if ((alias && !alias.name) || (key && (!keyed || key.name))) return undefined;
  const legacy = which.name === 'terraform' ? BUILT_IN : `-/${which.name?.replaceAll('_', '-')}`;
  const provider = parseProvider(typeof which.key === 'string' ? which.key : legacy);
  return provider && typeof which.key !== 'number'
    ? { provider, module: modules.join('.'), alias: alias?.name }
    : undefined;
}

export const formatProviderConfig = ({ provider, module, alias }: ProviderConfig): string =>
  `${module && `${module}.`}provider["${provider.address}"]${alias ? `.${alias}` : ''}`;
