import { randomUUID } from 'node:crypto';
import { hostname, userInfo } from 'node:os';
import { version } from '../../../package.json';
import { orElse } from '../../support/errors';
import { parseJson, stringAt } from '../../support/json';
import type { LockHolder } from '../lock-holder';

/** What Terraform stores in a lock. OpenTofu compares it as text, so the fields keep this order. */
export interface LockInfo {
  readonly ID: string;
  readonly Operation: string;
  readonly Info: string;
  readonly Who: string;
  readonly Version: string;
  readonly Created: string;
  readonly Path: string;
}

export const newLockInfo = (): LockInfo => ({
  ID: randomUUID(),
  Operation: 'tfdoctor',
  Info: '',
  Who: `${orElse('', () => userInfo().username)}@${hostname()}`,
  Version: version,
  // Go drops the trailing zeros of a fraction, after which OpenTofu's `force-unlock` would not match the text.
  Created: new Date().toISOString().replace(/\.\d+/, ''),
  Path: '',
});

/** As Go encodes it. */
export const lockJson = (info: LockInfo): string =>
  JSON.stringify(info).replace(
    /[<>&\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** A lock whose text cannot be parsed is still a lock. Its holder is then unknown. */
export function parseLockInfo(text: string | Buffer): LockHolder {
  const info = parseJson(text.toString());
  const [id, who, operation, created] = ['ID', 'Who', 'Operation', 'Created'].map((name) => stringAt(info, name));
  return { id, who, operation, created };
}
