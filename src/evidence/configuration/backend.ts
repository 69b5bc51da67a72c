import { DoctorError } from '../../support/errors';
import { settingsOf } from './block-settings';
import type { ConfigurationProblem, ConfiguredBackend } from './model';
import { attributeOf, blocksOf, type ModuleFile, parseFiles } from './module-files';
import { mayHoldBackend } from './prefilters';
import { scopeOf } from './scope';
import type { Source } from './sources';
import type { Block } from './syntax';

export async function backendOf(root: string, sources: readonly Source[]): Promise<ConfiguredBackend | undefined> {
  const files = await parseFiles(sources.filter(mayHoldBackend));
  const selectors: Block[] = [];
  const encryption: Block[] = [];
  for (const file of files) {
    const settings = blocksOf([file], 'terraform', 0);
    // Without this, the root would pass for a local one that was never applied.
    if (settings.some((block) => block.blocks('state_store', 1).length > 0)) {
      const next = 'Use `terraform state pull | tfdoctor check -`.';
      throw new DoctorError(`${file.source.file} keeps the state in a state_store, which is not supported. ${next}`);
    }
    const found = settings.flatMap((block) => [...block.blocks('backend', 1), ...block.blocks('cloud', 0)]);
    const encrypts = settings.flatMap((block) => block.blocks('encryption', 0));
    selectors.push(...found);
    encryption.push(...encrypts);
    const { source } = file;
    const problem = file.problem ?? mistypedBackend(file, settings);
    if (problem && found.length + encrypts.length === 0 && (selectors.length === 0 || source.isOverride)) {
      throw new DoctorError(
        `${source.file}:${problem.location.line} ${problem.problem}, so there is no telling where the state is. ` +
          'Correct it, or name the state file itself.',
      );
    }
  }
  const selector = selectors.at(-1);
  if (!selector && encryption.length === 0) return undefined;
  return {
    type: selector ? (selector.labels[0] ?? 'cloud') : 'local',
    isDeclared: selector !== undefined,
    isEncrypted: encryption.length > 0,
    async settings(given) {
      if (!selector) return {};
      if (!usesNames(selector)) return settingsOf(selector, scopeOf(root, root, files));
      const all = await parseFiles(sources);
      const { rootVariables } = await import('./variables');
      return settingsOf(selector, scopeOf(root, root, all, undefined, await rootVariables(root, all, given)));
    },
    async standalone(given, { withBackend } = { withBackend: true }) {
      const blocks = [...(selector && withBackend ? [selector] : []), ...encryption];
      return (await import('./standalone')).standaloneOf(root, await parseFiles(sources), blocks, given);
    },
  };
}

/** Terraform refuses these forms, although their syntax is sound. */
function mistypedBackend(file: ModuleFile, settings: readonly Block[]): ConfigurationProblem | undefined {
  const [first] = [
    ...blocksOf([file], 'backend', 1),
    ...settings.flatMap((block) => attributeOf(block, 'backend') ?? block.blocks('backend', 0)[0] ?? []),
  ];
  const problem = 'has a backend that is not a `backend "TYPE"` block inside `terraform`';
  return first && { location: first.location, problem };
}

/** Only OpenTofu allows these in a backend, so the other files are seldom needed. */
const usesNames = ({ text }: Block): boolean => /\b(var|local)\s*[.[]/.test(text);
