// Decides which instances `restore --address` brings back. It never forgets one that was made since.
import type { Instance, State } from '../state/model';
import { type Address, instancesAt, instancesOf, objectName } from '../state/selection';
import { DoctorError } from '../support/errors';
import { compareInstances } from './changes';
import type { LoadedVersion } from './history';

/** The instances of `source` at the address that `current` lacks, or holds with other values. */
export function instancesToBringBack(current: State, source: LoadedVersion, address: Address): Instance[] {
  const saved = instancesAt(source.state, address);
  if (saved.length === 0) throw new DoctorError(`${source.name} does not hold ${address.text}.`);
  const stored = new Map(instancesOf(current).map((instance) => [objectName(instance), instance]));
  const wanted = saved.filter((instance) => compareInstances(stored.get(objectName(instance)), instance));

  // The instances of a resource share one provider configuration, and it says in which account and region they are.
  const providers = new Map(wanted.map(({ resource }) => [resource.address, resource.providerText]));
  const names = new Set(saved.map(objectName));
  for (const [name, { resource }] of stored) {
    if (names.has(name) || !providers.has(resource.address)) continue;
    if (providers.get(resource.address) === resource.providerText) continue;
    throw new DoctorError(
      `${resource.address} has another provider configuration in ${source.name}. Bringing it back would also give that to ${name}.`,
    );
  }
  return wanted;
}

/**
 * A sentence about an instance that seems to have been moved, and not forgotten. With both in the state, Terraform would
 * destroy the object for the address that is no longer configured.
 */
export function describeMoved(current: State, saved: State, grafts: readonly Instance[]): string | undefined {
  const [thenNames, nowNames] = [saved, current].map((state) => new Set(instancesOf(state).map(objectName)));
  const idOf = (instance: Instance): string | undefined => {
    const id = instance.attribute('id');
    // Resources that stand for no remote object, such as random_password, all have one of these.
    const isTelling = instance.resource.mode === 'managed' && id && id !== 'none' && id !== '-';
    return isTelling ? `${instance.resource.type} ${id}` : undefined;
  };
  const newcomers = instancesOf(current).filter((instance) => !thenNames?.has(objectName(instance)));
  const byId = new Map(newcomers.map((instance) => [idOf(instance), instance]));
  byId.delete(undefined);
  const moved = grafts.find((instance) => !nowNames?.has(objectName(instance)) && byId.has(idOf(instance)));
  const twin = moved && byId.get(idOf(moved));
  return twin && `${objectName(moved)} has the same id as ${objectName(twin)}, so both would manage one object.`;
}
