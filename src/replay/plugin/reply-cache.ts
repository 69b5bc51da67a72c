// A large provider takes longer to describe its schemas than to read a thousand instances, so its reply is kept.
import { mkdirSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../support/hash';

/** Holds nothing of any state. It is only a short cut, so a cache that cannot be used is no error. */
export class ReplyCache {
  private readonly key: string;

  constructor(
    private readonly folder: string,
    binary: string,
  ) {
    const { size, mtimeMs, ino } = statSync(binary);
    this.key = sha256(`${realpathSync(binary)} ${size} ${mtimeMs} ${ino}`).slice(0, 32);
  }

  read(method: string): Buffer | undefined {
    try {
      return readFileSync(this.fileFor(method));
    } catch {
      return undefined;
    }
  }

  write(method: string, reply: Buffer): void {
    const partial = `${this.fileFor(method)}.${process.pid}`;
    try {
      mkdirSync(this.folder, { recursive: true });
      writeFileSync(partial, reply, { flush: true });
      renameSync(partial, this.fileFor(method));
    } catch {
      // The next run asks the provider again.
    }
  }

  private fileFor(method: string): string {
    return join(this.folder, `${this.key}-${method}`);
  }
}
