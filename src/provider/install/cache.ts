import { mkdirSync, readFileSync, renameSync, type Stats, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { orElse } from '../../support/errors';
import { sha256 } from '../../support/hash';

export const identityOf = ({ dev, ino, size, mtimeMs }: Stats): string => `${dev} ${ino} ${size} ${mtimeMs}`;

/** What has been learnt about provider executables, and nothing of any state. One that cannot be used is no error. */
export class Cache {
  constructor(private readonly folder: string) {}

  read(key: string): Buffer | undefined {
    return orElse(undefined, () => readFileSync(this.fileFor(key)));
  }

  write(key: string, content: Buffer): void {
    const partial = `${this.fileFor(key)}.${process.pid}`;
    orElse(undefined, () => {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(partial, content, { flush: true });
      renameSync(partial, this.fileFor(key));
    });
  }

  private fileFor(key: string): string {
    return join(this.folder, sha256(key).slice(0, 32));
  }
}
