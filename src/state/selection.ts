// Finds the instances that a user's address names.
import { DoctorError } from '../support/errors';
import { parseResourceReference, parseTraversal, unkeyedModule } from '../terraform/traversal';
import { formatKey, type Instance, type State } from './model';

export interface Address {
  /** Spelled as Terraform stores it. */
  readonly text: string;
  readonly kind: 'instance' | 'resource' | 'module';
}

export function parseAddress(given: string): Address {
  const steps = parseTraversal(given.trim()) ?? [];
  const text = steps.map(({ name, key }) => (name ? `.${name}` : formatKey(key))).join('');
  const spelled = text.slice(1);
  const reference = parseResourceReference(spelled);
  if (reference) return { text: spelled, kind: reference.keyed ? 'instance' : 'resource' };
  if (unkeyedModule(spelled)) return { text: spelled, kind: 'module' };
  throw new DoctorError(
    `${given} is not the address of an instance, a resource or a module. A key needs its quotes, as in 'TYPE.NAME["KEY"]'.`,
  );
}

/** Deposed objects are included. */
export function instancesAt(state: State, { text, kind }: Address): Instance[] {
  // Filter by name first, to avoid building every address of a large state.
  const resources = state.resources.filter(({ name }) => kind === 'module' || text.includes(name));
  return instancesOf({ resources }).filter(
    ({ address }) => address.startsWith(text) && ['', '.', '['].includes(address.charAt(text.length)),
  );
}

export const instancesOf = ({ resources }: Pick<State, 'resources'>): Instance[] =>
  resources.flatMap(({ instances }) => instances);

/** A name that is unique within a state, even for deposed objects. */
export const objectName = ({ address, deposed }: { address: string; deposed?: string }): string =>
  deposed ? `${address} (deposed ${deposed})` : address;
