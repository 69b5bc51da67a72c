// From a line that Terraform names to the block that holds it, and to the line that the user can edit.
import { relative, resolve } from 'node:path';
import { blocksOf } from '../evidence/configuration/module-files';
import { providersOf } from '../evidence/configuration/providers';
import type { Source } from '../evidence/configuration/sources';
import type { Location } from '../evidence/location';
import { remember } from '../support/collections';
import type { Provider } from '../terraform/provider-address';
import type { InstalledModule } from './modules';
import { type Item, itemAt, outlineOf } from './outline';
import type { CliDiagnostic } from './proxy/run-plan';

type Range = NonNullable<CliDiagnostic['range']>;

export interface Place {
  readonly location?: Location;
  /** Says which module holds the line, if the user does not own it. */
  readonly detail?: string;
}

export interface Owner {
  readonly address: string;
  readonly path: readonly string[];
  readonly provider?: Provider;
}

export const providerAddress = ({ address }: Provider): string => `provider["${address}"]`;

export class Places {
  private readonly files = new Map<string, { module: InstalledModule; source: Source }>();
  private readonly outlines = new Map<Source, Item[]>();

  /** The plan runs in the first module's folder. `originalOf` gives the user's file for one that the plan read. */
  constructor(
    private readonly modules: readonly InstalledModule[],
    private readonly originalOf: (file: string) => string = (file) => file,
  ) {
    for (const module of modules) {
      for (const { source } of module.files) remember(this.files, resolve(source.file), () => ({ module, source }));
    }
  }

  fileOf({ filename }: Range): string {
    return resolve(this.modules[0]?.folder ?? '', filename);
  }

  placeOf(range: Range | undefined): Place {
    const found = range && this.files.get(this.fileOf(range));
    if (!range || !found) return {};
    const { foreign, folder } = found.module;
    if (!foreign) return { location: { file: this.originalOf(found.source.file), line: range.line } };
    return {
      location: { file: this.originalOf(foreign.call.file), line: foreign.call.line },
      detail: `(${relative(folder, found.source.file)}:${range.line} in the module ${foreign.name}, which is not yours to edit)`,
    };
  }

  /** For Terraform's own diagnostics, which have a line and no address. `name` is the argument that they speak of. */
  ownerOf(range: Range | undefined, name: string | undefined): Owner | undefined {
    const found = range && this.files.get(this.fileOf(range));
    if (!range || !found) return undefined;
    const { module, source } = found;
    const items = remember(this.outlines, source, () => outlineOf(source) ?? []);
    const [type = '', ...rest] = itemAt(items, source.text, range, name)?.path ?? [];
    const isResource = ['resource', 'data', 'ephemeral'].includes(type);
    const labels = rest.splice(0, isResource ? 2 : 1);
    const path = rest.filter((step) => step !== 'dynamic' && step !== 'content');
    const { providerOf, providerBlocks } = providersOf(module.files);
    if (type === 'provider') {
      const index = blocksOf(module.files, 'provider', 1).findIndex((block) => block.labels[0] === labels[0]);
      const provider = providerBlocks[index]?.provider;
      return provider && { address: providerAddress(provider), path, provider };
    }
    const block = isResource && blocksOf(module.files, type, 2).find((one) => `${one.labels}` === `${labels}`);
    const keyword = { resource: '', locals: 'local', variable: 'var' }[type] ?? type;
    const address = [module.address, keyword, ...labels].filter(Boolean).join('.');
    return { address, path, provider: block ? providerOf(block) : undefined };
  }
}
