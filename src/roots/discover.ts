import { existsSync, readdirSync } from 'node:fs';
import { join, normalize, relative, resolve, sep } from 'node:path';
import { openConfiguration } from '../evidence/configuration/files';
import { DoctorError, orElse } from '../support/errors';
import { type Root, WORKSPACES_FOLDER } from './root';

const CACHES = new Set(['.git', '.terraform', '.terragrunt-cache', 'node_modules', 'terraform.d', WORKSPACES_FOLDER]);

interface Candidate extends Root {
  /** It has a state or a backend, which no child module has. */
  readonly isSure: boolean;
}

/** The root modules under `top`, in order of their paths. Symbolic links are not followed. */
export function discoverRoots(top: string, isExcluded: (folder: string) => boolean = () => false): Root[] {
  const candidates: Candidate[] = [];
  visit(normalize(top).replace(/(?<=.)\/$/, ''));

  /** True if there is a Terragrunt unit in or under the folder. */
  function visit(folder: string): boolean {
    const place = { kind: 'root', path: folder, folder, files: openConfiguration(folder) } as const;
    try {
      const entries = readdirSync(folder, { withFileTypes: true });
      const has = (name: string): boolean => entries.some((entry) => entry.name === name);
      const hasUnitsBelow = entries
        .filter((entry) => entry.isDirectory() && !CACHES.has(entry.name) && !isExcluded(join(folder, entry.name)))
        .map((entry) => visit(join(folder, entry.name)))
        .includes(true);
      // A terragrunt.hcl above other units is the file that they include.
      const isUnit = has('terragrunt.hcl') && !hasUnitsBelow;
      const isInitialised = has('.terraform') && existsSync(join(folder, '.terraform/terraform.tfstate'));
      const hasState = has('terraform.tfstate') || has(WORKSPACES_FOLDER) || isInitialised;
      if (isUnit || hasState || place.files.exist) candidates.push({ ...place, isSure: isUnit || hasState });
      return isUnit || hasUnitsBelow;
    } catch {
      // Reported as a target that cannot be read, so that it hides no other and does not pass.
      candidates.push({ ...place, isSure: true });
      return false;
    }
  }

  // A file that cannot be read is reported when its root is examined.
  const undecided = candidates.filter(({ isSure }) => !isSure);
  const called = new Set(
    undecided.length > 0 ? candidates.flatMap(({ files }) => orElse([], files.calledFolders)) : [],
  );
  const isChild = ({ folder: root, files }: Root): boolean =>
    called.has(resolve(root)) ||
    (relative(top, root).split(sep).includes('modules') && !orElse(true, files.mayHaveBackend));
  const roots = candidates.filter((candidate) => candidate.isSure || !isChild(candidate));
  if (roots.length === 0) throw new DoctorError(`there is no root module under ${top}.`);
  return roots.sort((a, b) => (a.path < b.path ? -1 : 1));
}
