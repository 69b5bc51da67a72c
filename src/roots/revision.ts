// What a git repository held at an earlier revision.
import { execFileSync } from 'node:child_process';
import { remember } from '../support/collections';
import type { Environment } from '../support/environment';
import { causeOf, DoctorError } from '../support/errors';

export interface Entry {
  /** From the top of the repository. */
  readonly path: string;
  readonly kind: 'file' | 'folder' | 'link' | 'submodule';
  readonly objectId: string;
}

const KINDS: Record<string, Entry['kind']> = { '040000': 'folder', '120000': 'link', '160000': 'submodule' };

export class Revision {
  readonly commit: string;
  private readonly changed: ReadonlySet<string>;
  private readonly contents = new Map<string, Buffer>();

  constructor(
    readonly top: string,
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
    this.changed = new Set(
      this.list('diff', '-z', '--name-only', '--no-renames', '--ignore-submodules=untracked', this.commit, '--'),
    );
  }

  entries(): Entry[] {
    return this.list('ls-tree', '-z', '-r', '-t', this.commit).map((line) => {
      const [, mode = '', objectId = '', path = ''] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(line) ?? [];
      return { path, kind: KINDS[mode] ?? 'file', objectId };
    });
  }

  /** Whether the work tree now has something else at this path. */
  hasChanged(path: string): boolean {
    return this.changed.has(path);
  }

  ignores(path: string): boolean {
    return this.tryGit('check-ignore', '--quiet', '--', `./${path}`) !== undefined;
  }

  read({ objectId }: Entry): Buffer {
    return remember(this.contents, objectId, () => this.git('cat-file', 'blob', objectId));
  }

  private list(...args: string[]): string[] {
    return this.git(...args)
      .toString()
      .split('\0')
      .filter(Boolean);
  }

  private git(...args: string[]): Buffer {
    try {
      return execFileSync('git', args, { cwd: this.top, env: this.env, stdio: 'pipe', maxBuffer: 1 << 30 });
    } catch (error) {
      const { status, stderr } = error as { status: number | null; stderr?: Buffer };
      const cause = status === null ? causeOf(error) : String(stderr).trim().replaceAll('\t', '  ');
      throw new DoctorError(`cannot run git ${args[0]} in ${this.top}: ${cause}`, { cause: status });
    }
  }

  /** For commands whose failure is an answer. */
  private tryGit(...args: string[]): Buffer | undefined {
    try {
      return this.git(...args);
    } catch (error) {
      if ((error as Error).cause === 1) return undefined;
      throw error;
    }
  }
}
