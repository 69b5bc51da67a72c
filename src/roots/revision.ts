// What a git repository held at an earlier revision.
import { execFileSync } from 'node:child_process';
import { dirname } from 'node:path/posix';
import type { Environment } from '../support/environment';
import { causeOf, DoctorError } from '../support/errors';

export class Revision {
  private readonly commit: string;

  constructor(
    private readonly top: string,
    readonly name: string,
    private readonly env: Environment,
  ) {
    const named = this.tryGit('rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`)
      ?.toString()
      .trim();
    if (!named)
      throw new DoctorError(`git knows no revision "${name}" in ${top}. In CI, fetch it first (fetch-depth: 0).`);
    // What the base branch has gained since this one left it is not this branch's change. A shallow clone cannot tell.
    this.commit = this.tryGit('merge-base', named, 'HEAD')?.toString().trim() ?? named;
  }

  /** The directories, from the top, in which a file with one of these names is new or has changed. */
  changedFolders(names: readonly string[], changedLine?: string): Set<string> {
    const patterns = names.map((name) => `:(glob)**/${name}`);
    const only = changedLine ? [`-G${changedLine}`] : [];
    const listings = [
      this.git('diff', '--name-only', '--no-renames', '-z', ...only, this.commit, '--', ...patterns),
      this.git('ls-files', '--others', '--exclude-standard', '-z', '--', ...patterns),
    ];
    return new Set(listings.flatMap((listing) => listing.toString().split('\0').filter(Boolean).map(dirname)));
  }

  /** Undefined if the file did not exist then. */
  read(path: string): Buffer | undefined {
    return this.tryGit('cat-file', 'blob', `${this.commit}:${path}`);
  }

  private git(...args: string[]): Buffer {
    try {
      return execFileSync('git', args, { cwd: this.top, env: this.env, stdio: 'pipe', maxBuffer: 1 << 30 });
    } catch (error) {
      const { status, stderr } = error as { status: number | null; stderr?: Buffer };
      const cause = status === null ? causeOf(error) : String(stderr).trim();
      throw new DoctorError(`cannot run git ${args[0]} in ${this.top}: ${cause}`, { cause: status });
    }
  }

  /** For commands whose failure is an answer. */
  private tryGit(...args: string[]): Buffer | undefined {
    try {
      return this.git(...args);
    } catch (error) {
      const status = (error as Error).cause;
      if (status === 1 || (status === 128 && args[0] === 'cat-file')) return undefined;
      throw error;
    }
  }
}
