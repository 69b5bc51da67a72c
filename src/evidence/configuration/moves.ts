import type { Resource } from '../../state/model';
import { configuredAddress } from '../../terraform/traversal';
import type { Move } from './model';

/** The text to pass to `mayMention` to find out whether there can be a `moved` block. */
export const MOVED_BLOCK = 'moved';

/** The type that a stored resource has after all `moved` blocks, its modules' included. */
export function typeAfterMoves(resource: Resource, moves: readonly Move[]): string {
  if (moves.length === 0) return resource.type;
  return addressAfterMoves(resource, moves).split('.').at(-2) ?? resource.type;
}

/** The full address, without instance keys, that a stored resource has after all `moved` blocks. */
export function addressAfterMoves(resource: Resource, moves: readonly Move[]): string {
  let address = configuredAddress(resource);
  // Each block applies once, which also ends a cycle.
  const unused = new Set(moves);
  for (let hasMoved = true; hasMoved; ) {
    hasMoved = false;
    for (const move of unused) {
      if (address !== move.from && !address.startsWith(`${move.from}.`)) continue;
      address = move.to + address.slice(move.from.length);
      unused.delete(move);
      hasMoved = true;
    }
  }
  return address;
}
