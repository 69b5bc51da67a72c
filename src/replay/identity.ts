// What Terraform does with an instance's identity once its attributes have been upgraded.
import type { IdentitySchema } from '../provider/protocol';
import type { Upgrade } from '../provider/provider';
import { type CtyType, misfitOf } from '../state/cty';
import type { Instance } from '../state/model';
import { isObject } from '../support/json';
import { OPENTOFU_REGISTRY, type Provider } from '../terraform/provider-address';
import { compareTo, type Version } from '../terraform/version';
import { failed, type Outcome } from './outcome';

/** Which instances have their identity looked at. Both programs know none before 1.12, and OpenTofu skips a missing one. */
export function identityReader(provider: Provider, cliVersion: Version | undefined): (instance: Instance) => boolean {
  if (cliVersion && compareTo(cliVersion, '1.12.0') < 0) return () => false;
  return (instance) => instance.hasIdentity || provider.host !== OPENTOFU_REGISTRY;
}

/** The request to send, or the outcome if Terraform would send none. Undefined if all is well without one. */
export function prepareIdentity(instance: Instance, schema: IdentitySchema | undefined): Upgrade | Outcome | undefined {
  const version = Number(instance.field('identity_schema_version') ?? 0);
  const current = schema?.version ?? 0;
  if (version > current) {
    return failed({
      kind: 'newer-schema',
      title: `the state has identity version ${version}, the provider only ${current}`,
    });
  }
  if (version < current) {
    // Terraform goes by the version alone, so it also asks for the upgrade of an identity that was never stored.
    const json = instance.rawJson(['identity']);
    const stored = json === undefined ? {} : { json: Buffer.from(json) };
    return { type: instance.resource.type, version, stored, isIdentity: true };
  }
  const identity = instance.field('identity');
  if (!schema || identity === undefined || identity === null) return undefined;
  if (!isObject(identity)) return failed({ kind: 'identity', title: 'it is not an object', path: ['identity'] });
  // OpenTofu converts the stored identity to the provider's type, which drops the attributes that it does not know.
  const dropsUnknown = instance.provider?.host === OPENTOFU_REGISTRY;
  for (const [name, value] of Object.entries(identity)) {
    const type = schema.attributes.find((attribute) => attribute.name === name)?.type;
    if (type ? !misfitOf(value, JSON.parse(type)) : dropsUnknown) continue;
    const title = type ? 'an attribute has the wrong type' : 'it has an attribute that the provider does not know';
    return failed({ kind: 'identity', title, path: ['identity', name] });
  }
  return undefined;
}

export const identityType = ({ attributes }: IdentitySchema): CtyType => [
  'object',
  Object.fromEntries(attributes.map(({ name, type }) => [name, JSON.parse(type)])),
];
