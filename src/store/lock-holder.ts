import { oneLine } from '../support/quote';

export interface LockHolder {
  /** What `force-unlock` takes. */
  readonly id?: string;
  readonly who?: string;
  readonly operation?: string;
  readonly created?: string;
}

/** Returns a phrase such as "is locked by ci@runner (apply, for 12 min)". */
export function describeLock({ who, operation, created = '' }: LockHolder): string {
  const minutes = (Date.now() - Date.parse(created)) / 60_000;
  const age =
    minutes < 1 ? 'under a minute' : minutes < 120 ? `${Math.round(minutes)} min` : `${Math.round(minutes / 60)} h`;
  // Go's zero time, which a backend sends when it does not know, is in the year 1.
  const isDated = Number.isFinite(minutes) && !created.startsWith('0001');
  const facts = [operation?.replace('OperationType', '').toLowerCase(), isDated && `for ${age}`].filter(Boolean);
  return oneLine(`is locked by ${who || 'another process'}${facts.length > 0 ? ` (${facts.join(', ')})` : ''}`);
}
