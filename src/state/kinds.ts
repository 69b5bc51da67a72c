import { remember } from '../support/collections';
import { type ProviderConfig, parseProviderConfig } from '../terraform/provider-address';
import type { Instance, ResourceKind } from './model';

type Counted = { -readonly [K in keyof ResourceKind]: ResourceKind[K] };

/** The kinds that have one text in their `provider` field, by type. */
interface OfProvider {
  readonly config: ProviderConfig | undefined;
  readonly byType: Map<string, Counted[]>;
}

const ofProvider = (text: string | undefined): OfProvider => ({
  config: text ? parseProviderConfig(text, false) : undefined,
  byType: new Map(),
});
const noKinds = (): Counted[] => [];
const isPlainInstance = ({ hasAttributes, extras }: Instance): boolean => hasAttributes && !extras;

/** Sorts the resources of one state into kinds. */
export class Kinds {
  readonly all: ResourceKind[] = [];
  private readonly byProvider = new Map<string | undefined, OfProvider>();

  /** Counts one more resource, and returns its kind. */
  add(
    mode: string,
    type: string,
    providerText: string | undefined,
    each: string | undefined,
    instances: readonly Instance[],
  ): ResourceKind {
    const { config, byType } = remember(this.byProvider, providerText, ofProvider);
    const provider = (config ?? instances[0]?.ownConfig)?.provider;
    const isPlain = instances.length > 0 && instances.every(isPlainInstance);
    const alike = remember(byType, type, noKinds);
    for (const kind of alike) {
      if (kind.mode !== mode || kind.each !== each || kind.provider !== provider || kind.isPlain !== isPlain) continue;
      kind.instanceCount += instances.length;
      return kind;
    }
    const kind = { mode, type, providerText, config, provider, each, isPlain, instanceCount: instances.length };
    alike.push(kind);
    this.all.push(kind);
    return kind;
  }
}
