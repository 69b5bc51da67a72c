import type { RuleContext } from '../../rules/rule';
import { type Edit, setConstant } from '../../state/edits';
import type { Resource } from '../../state/model';
import { unique } from '../../support/collections';
import { shellWord } from '../../support/quote';
import { formatProviderConfig, type Provider, programOf } from '../../terraform/provider-address';

/** Finds the one provider of a type that the lock file names or, failing that, that the rest of the state uses. */
export function soleProviderFinder({ state, evidence }: RuleContext): (type: string) => Provider | undefined {
  let stored: (Provider | undefined)[] | undefined;
  return (type) => {
    stored ??= unique(state.resources.map((resource) => resource.provider));
    const isOfType = (provider?: Provider): boolean => provider?.type === type && provider.namespace !== '-';
    const locked = (evidence.lockFile ?? []).map((entry) => entry.provider).filter(isOfType);
    const candidates = locked.length > 0 ? locked : stored.filter(isOfType);
    return candidates.length === 1 ? candidates[0] : undefined;
  };
}

/** The program is the one whose registry `host` is: each refuses the other's legacy addresses. */
export const replaceProviderCommand = (host: string, from: string, to: string): string =>
  `${programOf(host)} state replace-provider ${shellWord(from)} ${shellWord(to)}`;

/** What `state replace-provider` does: the module and alias stay. */
export const repoint = ({ config }: Resource, provider: Provider): Edit =>
  setConstant(['provider'], formatProviderConfig({ module: '', alias: undefined, ...config, provider }));
