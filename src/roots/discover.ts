import { existsSync, readdirSync } from 'node:fs';
import { join, normalize, relative, resolve, sep } from 'node:path';
import { openConfiguration } from '../evidence/configuration/files';
import { UNIT_FILES } from '../evidence/root-files';
import { DoctorError, orElse } from '../support/errors';
import type { Exclusions } from './exclusions';
import { type Root, STACK_FILE, WORKSPACES_FOLDER } from './root';
import { isStackGenerated, isUnitAboveOthers, templatesOfStack } from './terragrunt-layout';

const CACHES = new Set(['.git', '.terraform', '.terragrunt-cache', 'node_modules', 'terraform.d', WORKSPACES_FOLDER]);

interface Candidate {
  readonly root: Root;
  /** Whether it is certainly a root, and not a child module. */
  readonly isSure: boolean;
  /** It may be what a Terragrunt stack copies. */
  readonly mayBeTemplate: boolean;
}

/** The root modules under `top`, in order of their paths. Symbolic links are not followed. */
export async function discoverRoots(top: string, binary?: string, exclusions?: Exclusions): Promise<Root[]> {
  const candidates: Candidate[] = [];
  const templates = new Set<string>();
  const start = normalize(top).replace(/(?<=.)\/$/, '');
  visit(start);

  /** Returns the Terragrunt files in and under the folder. */
  function visit(folder: string): string[] {
    const root = { kind: 'root', path: folder, folder, files: openConfiguration(folder, { binary }) } as const;
    const add = (isSure: boolean, mayBeTemplate = false): void => {
      if (folder === start || !exclusions?.leavesOut(folder)) candidates.push({ root, isSure, mayBeTemplate });
    };
    try {
      const entries = readdirSync(folder, { withFileTypes: true });
      const has = (name: string): boolean => entries.some((entry) => entry.name === name);
      const below = entries
        .filter((entry) => entry.isDirectory() && !CACHES.has(entry.name))
        .map((entry) => join(folder, entry.name))
        .flatMap((child) => (exclusions?.skips(child) ? [] : visit(child)));
      const unitFiles = UNIT_FILES.filter(has).map((name) => join(folder, name));
      const isUnit = unitFiles.some((file) => below.length === 0 || root.files.exist || isUnitAboveOthers(file, below));
      const isInitialised = has('.terraform') && existsSync(join(folder, '.terraform/terraform.tfstate'));
      const hasState = has('terraform.tfstate') || has(WORKSPACES_FOLDER) || isInitialised;
      if (has(STACK_FILE)) for (const template of templatesOfStack(folder)) templates.add(template);
      const hasRun = hasState || has('.terragrunt-cache');
      // Opening a stack fails, and says how to generate its units.
      if (isUnit || hasState || (has(STACK_FILE) && !isStackGenerated(folder))) add(true, !hasRun && folder !== start);
      else if (root.files.exist) add(false);
      return [...unitFiles, ...below];
    } catch {
      // Keep an unreadable folder as a root. It is then reported as an error, and the search goes on.
      add(true);
      return [];
    }
  }

  // A file that cannot be read is reported when its root is examined.
  const isAnyUnsure = candidates.some(({ isSure }) => !isSure);
  const called = new Set(isAnyUnsure ? candidates.flatMap(({ root }) => orElse([], root.files.calledFolders)) : []);
  const looksLikeChild = ({ folder }: Root): boolean =>
    called.has(resolve(folder)) || relative(top, folder).split(sep).includes('modules');
  const roots: Root[] = [];
  for (const { root, isSure, mayBeTemplate } of candidates) {
    if (mayBeTemplate && templates.has(resolve(root.folder))) continue;
    if (isSure || !looksLikeChild(root) || (await root.files.backend().catch(() => true))) roots.push(root);
  }
  if (roots.length === 0) throw new DoctorError(`there is no root module under ${top}.`);
  return roots.sort((a, b) => (a.path < b.path ? -1 : 1));
}
