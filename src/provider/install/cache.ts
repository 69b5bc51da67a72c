import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, type Stats, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { orElse } from '../../support/errors';
import { sha256 } from '../../support/hash';

const CHECKSUM_LENGTH = 64;

export const identityOf = ({ dev, ino, size, mtimeMs }: Stats): string => `${dev} ${ino} ${size} ${mtimeMs}`;

/**
 * What has been learnt about provider executables, and nothing of any state. Each entry starts with its checksum.
 * One that is damaged counts as missing, and one that cannot be written is no error.
 */
export class Cache {
  constructor(private readonly folder: string) {}

  read(key: string): Buffer | undefined {
    const entry = orElse(undefined, () => readFileSync(this.fileFor(key)));
    const content = entry?.subarray(CHECKSUM_LENGTH);
    return content && sha256(content) === entry?.toString('latin1', 0, CHECKSUM_LENGTH) ? content : undefined;
  }

  write(key: string, content: Uint8Array): void {
    const partial = `${this.fileFor(key)}.${randomUUID()}`;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(partial, Buffer.concat([Buffer.from(sha256(content)), content]));
      renameSync(partial, this.fileFor(key));
    } catch {
      orElse(undefined, () => rmSync(partial));
    }
  }

  private fileFor(key: string): string {
    return join(this.folder, sha256(key).slice(0, 32));
  }
}
