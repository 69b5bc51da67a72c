import { isPublic, OPENTOFU_REGISTRY, type Provider, TERRAFORM_REGISTRY } from '../../terraform/provider-address';

export const addressesOf = (provider: Provider): string[] =>
  isPublic(provider)
    ? [TERRAFORM_REGISTRY, OPENTOFU_REGISTRY].map((host) => `${host}/${provider.source}`)
    : [provider.address];

/** For `init`, which never connects to a provider. It then neither installs these nor holds them to the lock file. */
export function withoutInstalling(providers: readonly Provider[]): { TF_REATTACH_PROVIDERS: string } {
  const Addr = { Network: 'unix', String: 'unused' };
  const entry = { Protocol: 'grpc', ProtocolVersion: 5, Pid: process.pid, Test: true, Addr };
  const entries = providers.flatMap(addressesOf).map((address) => [address, entry]);
  return { TF_REATTACH_PROVIDERS: JSON.stringify(Object.fromEntries(entries)) };
}
