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
 * A sentence about an instance whose object is now stored under another name: it was moved, imported or deposed. With
 * both in the state, Terraform would destroy the object for the one that is not configured.
 */
export function describeMoved(current: State, saved: State, grafts: readonly Instance[]): string | undefined {
  const types = new Set(grafts.map(typeOf));
  const alike = (state: State): Instance[] => instancesOf(state).filter((instance) => types.has(typeOf(instance)));
  const idsIn = (state: State) => new Map(alike(state).map((instance) => [objectName(instance), idOf(instance)]));
  const [thenIds, nowIds] = [idsIn(saved), idsIn(current)];
  const replaced = new Set(grafts.map(objectName));
  // If both instances already had the same id in the backup, that is no sign of a move. Many ids are only names.
  const newHolders = alike(current).filter(
    (instance) => !replaced.has(objectName(instance)) && thenIds.get(objectName(instance)) !== idOf(instance),
  );
  const byId = new Map(newHolders.map((instance) => [idOf(instance), instance]));
  byId.delete(undefined);
  const moved = grafts.find((graft) => nowIds.get(objectName(graft)) !== idOf(graft) && byId.has(idOf(graft)));
  const twin = moved && byId.get(idOf(moved));
  return twin && `${objectName(moved)} has the same id as ${objectName(twin)}, so both would manage one object.`;
}

/** `kubernetes_secret_v1` manages the same objects as `kubernetes_secret`, and `aws_lb` as `aws_alb`. */
const typeOf = ({ resource }: Instance): string =>
  resource.type.replace(/^aws_alb/, 'aws_lb').replace(/_v\d+(beta\d+)?$/, '');

function idOf(instance: Instance): string | undefined {
  const id = instance.attribute('id');
  // Resources that stand for no remote object, such as random_password, all have one of these.
  const isTelling = instance.resource.mode === 'managed' && id && id !== 'none' && id !== '-';
  return isTelling ? `${typeOf(instance)} ${id}` : undefined;
}
