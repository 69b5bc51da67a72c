// A stand-in for a root that has its backend and nothing else. There, state commands need no provider and no module,
// and cannot touch the root's .terraform or lock file.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt, orElse } from '../support/errors';

const CONFIGURATION =
  /\.(tf|tofu|tftest|tofutest)(\.json|\.hcl)?$|^\.terraform(\.lock\.hcl)?$|^tests$|^(terraform|.*\.auto)\.tfvars(\.json)?$/;
/** Beside a backend these are leftovers, which `init` would offer to copy into it. */
const LOCAL_STATE = /^(terraform|errored)\.tfstate/;

/** tfenv and tenv look for these from the directory that `-chdir` names upwards. */
const VERSION_FILES = ['.terraform-version', '.opentofu-version', '.tool-versions'];

/**
 * Makes the stand-in under `base`, and returns its path. The root's other files are linked, with as many directories
 * above it as any path in `settings` climbs, so that relative paths to keys and credentials lead where they did.
 */
export function standIn(base: string, root: string, files: Readonly<Record<string, string>>, settings: string): string {
  const climbs = (settings.match(/(\.\.[/\\]+)+/g) ?? []).map((dots) => dots.split('..').length - 1);
  const chain = [realpathSync(root)];
  while (chain.length <= Math.max(0, ...climbs) && dirname(chain[0] as string) !== chain[0])
    chain.unshift(dirname(chain[0] as string));
  return attempt(`prepare a copy of the backend of ${root}`, () => {
    mkdirSync(base);
    copyVersionFiles(chain[0] as string, base);
    let copy = base;
    for (const [depth, original] of chain.entries()) {
      copy = join(copy, basename(original) || 'top');
      mkdirSync(copy);
      const next = chain[depth + 1];
      const isLinked = (name: string): boolean =>
        next
          ? name !== basename(next)
          : !Object.hasOwn(files, name) && !CONFIGURATION.test(name) && !LOCAL_STATE.test(name);
      // A directory above the root may be closed to us, and then it was to Terraform too.
      for (const name of orElse([], () => readdirSync(original)).filter(isLinked))
        link(join(original, name), join(copy, name));
    }
    for (const [name, text] of Object.entries(files)) writeFileSync(join(copy, name), text, { flag: 'wx' });
    return copy;
  });
}

function copyVersionFiles(folder: string, base: string): void {
  if (dirname(folder) !== folder) copyVersionFiles(dirname(folder), base);
  for (const name of VERSION_FILES.filter((name) => existsSync(join(folder, name))))
    writeFileSync(join(base, name), readFileSync(join(folder, name)));
}

/** Windows lets anyone make a junction to a directory, but not a link to a file. */
function link(original: string, copy: string): void {
  if (process.platform === 'win32' && statSync(original).isFile()) copyFileSync(original, copy);
  else symlinkSync(original, copy, 'junction');
}
