import type { RuleContext } from '../../rules/rule';
import { type Edit, setConstant } from '../../state/edits';
import type { Resource } from '../../state/model';
import { unique } from '../../support/collections';
import { shellWord } from '../../support/quote';
import { formatProviderConfig, type Provider, programOf } from '../../terraform/provider-address';

/** Finds the only provider of a type in the lock file or, if that has none, in the rest of the state. */
export function soleProviderFinder({ state, evidence }: RuleContext): (type: string) => Provider | undefined {
  let stored: (Provider | undefined)[] | undefined;
  return (type) => {
    stored ??= unique(state.kinds.map((kind) => kind.provider));
    const isOfType = (provider?: Provider): boolean => provider?.type === type && provider.namespace !== '-';
    const locked = (evidence.lockFile ?? []).map((entry) => entry.provider).filter(isOfType);
    const candidates = locked.length > 0 ? locked : stored.filter(isOfType);
    return candidates.length === 1 ? candidates[0] : undefined;
  };
}

/** Uses the program that owns the registry `host`, because each refuses the other's legacy addresses. */
export const replaceProviderCommand = (host: string, from: string, to: string): string =>
  `${programOf(host)} state replace-provider ${shellWord(from)} ${shellWord(to)}`;

/** Makes the same change as `state replace-provider`, which keeps the module and the alias. */
export const repoint = ({ config }: Resource, provider: Provider): Edit =>
  setConstant(['provider'], formatProviderConfig({ module: '', alias: undefined, ...config, provider }));
