// Where a unit's module is. Nothing is downloaded: a remote one is found only if Terragrunt has it in its cache.
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Environment } from '../../support/environment';
import { attempt, orElse } from '../../support/errors';
import { stringAt } from '../../support/json';
import { readText } from '../../support/text';
import { isPresent, under } from '../../terraform/root-layout';
import type { RenderedUnit } from './render';
import { variableOf } from './variables';

export interface UnitFolders {
  /** What Terragrunt copies: the part of the source before `//`. */
  readonly copied: string;
  /** The module inside it, over which the unit's own and generated files are laid. */
  readonly module: string;
}

const hashOf = (text: string): string => createHash('sha1').update(text).digest('base64url');

function partsOf(source = '.'): { base: string; inner: string; query: string } {
  const [, base = '', inner = '', query = ''] =
    /^((?:[^?]*?:\/\/)?[^?]*?)(?:\/\/([^?]*))?(?:\?(.*))?$/s.exec(source) ?? [];
  return { base, inner, query };
}

/** Undefined if the source is remote, and this version of it has not been downloaded. */
export function unitFolders(unit: RenderedUnit, env: Environment = {}): UnitFolders | undefined {
  const { base, inner, query } = partsOf(unit.source);
  const local = under(unit.folder, base);
  if (!/^\w{2,}:|^\w+@/.test(base) && isPresent(local)) return { copied: local, module: join(local, inner) };
  const version = new URLSearchParams(query);
  version.sort();
  const current = cachedFolders(unit, env).filter(
    ({ copied }) => orElse('', () => readText(join(copied, '.terragrunt-source-version'))) === hashOf(String(version)),
  );
  return current.length === 1 ? current[0] : undefined;
}

/** The copies that Terragrunt has run in. There is one for each source that the unit has had. */
export function cachedFolders({ folder, source, config }: RenderedUnit, env: Environment): UnitFolders[] {
  const foldersIn = (parent: string): string[] =>
    (isPresent(parent) ? attempt(`read ${parent}`, () => readdirSync(parent, { withFileTypes: true })) : [])
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => join(parent, name));
  const shared = variableOf(env, 'DOWNLOAD_DIR') || stringAt(config, 'download_dir');
  const parents = shared
    ? [join(under(folder, shared), hashOf(resolve(folder)))]
    : foldersIn(join(folder, '.terragrunt-cache'));
  return parents.flatMap(foldersIn).map((copied) => ({ copied, module: join(copied, partsOf(source).inner) }));
}
