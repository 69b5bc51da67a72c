// Loaded on demand, because node:crypto adds a tenth to the time of a small check.
let crypto: typeof import('node:crypto') | undefined;

export function sha256(data: string | Uint8Array): string {
  crypto ??= require('node:crypto') as typeof import('node:crypto');
  return crypto.hash('sha256', data);
}
