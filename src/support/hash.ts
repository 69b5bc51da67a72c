// Loaded on demand: node:crypto alone costs a tenth of a small check.
export const sha256 = (data: string | Uint8Array): string =>
  (require('node:crypto') as typeof import('node:crypto')).createHash('sha256').update(data).digest('hex');
