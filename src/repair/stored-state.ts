import type { State } from '../state/model';

/** What a write needs to know of the state that it replaces. Unlike a State, it may be damaged. */
export interface StoredState {
  /** Exactly as the store gave them. */
  readonly bytes: Buffer;
  /** Undefined if a damaged state no longer shows it. */
  readonly lineage: string | undefined;
  readonly serial: bigint;
  readonly flawCount: number;
}

export const asStored = ({ file, lineage, serial, flaws }: State): StoredState => ({
  bytes: file,
  lineage,
  serial,
  flawCount: flaws.length,
});

/** Reads the lineage and the serial from a state that does not parse, if they are still there. */
export function damagedState(bytes: Buffer): StoredState {
  const head = bytes.toString('latin1', 0, 1000);
  return {
    bytes,
    lineage: /"lineage": ?"([\da-f-]{36})"/.exec(head)?.[1],
    serial: BigInt(/"serial": ?(\d+)/.exec(head)?.[1] ?? 0),
    flawCount: 0,
  };
}
