import { DoctorError } from '../../support/errors';
import { type Scope, valueOfAttribute } from './evaluate';
import { type ConfigObject, type ConfiguredBackend, type ConfigValue, isConfigObject } from './model';
import { blocksOf, parseFiles } from './module-files';
import { mayHoldBackend } from './prefilters';
import { scopeOf } from './scope';
import type { Source } from './sources';
import { standaloneOf } from './standalone';
import type { Block } from './syntax';

/** The blocks that the backends have, where they do not take an object. */
const NESTED_BLOCKS = ['workspaces', 'assume_role', 'assume_role_with_web_identity', 'endpoints', 'exec'];

export async function backendOf(root: string, sources: readonly Source[]): Promise<ConfiguredBackend | undefined> {
  let files = await parseFiles(sources.filter(mayHoldBackend));
  const selectors: Block[] = [];
  const encryption: Block[] = [];
  for (const file of files) {
    const settings = blocksOf([file], 'terraform', 0);
    const found = settings.flatMap((block) => [...block.blocks('backend', 1), ...block.blocks('cloud', 0)]);
    const encrypts = settings.flatMap((block) => block.blocks('encryption', 0));
    selectors.push(...found);
    encryption.push(...encrypts);
    const { problem, source } = file;
    if (problem && found.length + encrypts.length === 0 && (selectors.length === 0 || source.isOverride)) {
      throw new DoctorError(
        `${source.file}:${problem.location.line} ${problem.problem}, so there is no telling where the state is. ` +
          'Correct it, or name the state file itself.',
      );
    }
  }
  const selector = selectors.at(-1);
  const blocks = [...selectors.slice(-1), ...encryption];
  if (blocks.length === 0) return undefined;

  // Only OpenTofu allows these here, so the other files are seldom needed.
  if (blocks.some(({ text }) => /\b(var|local)\s*[.[]/.test(text))) files = await parseFiles(sources);
  return {
    type: selector ? (selector.labels[0] ?? 'cloud') : 'local',
    settings: selector ? settingsOf(selector, scopeOf(root, root, files)) : {},
    isEncrypted: encryption.length > 0,
    standalone: standaloneOf(root, files, blocks),
  };
}

function settingsOf(block: Block, scope: Scope): ConfigObject {
  const settings = Object.fromEntries<ConfigValue>(
    block.attributes.map((each) => [each.name, valueOfAttribute(each, scope)]),
  );
  for (const name of NESTED_BLOCKS) {
    const [nested] = block.blocks(name, 0);
    if (nested && !isConfigObject(settings[name])) settings[name] = settingsOf(nested, scope);
  }
  return settings;
}
