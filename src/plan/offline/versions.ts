import type { Examination, ExaminationContext } from '../../diagnose/diagnose';
import { providersOf } from '../../evidence/configuration/providers';
import { judgedVersion, oldVersion } from '../../evidence/provider-versions';
import type { Releases } from '../../provider/install/releases';
import { unique } from '../../support/collections';
import { isSameProvider, type Provider } from '../../terraform/provider-address';
import { type InstalledModule, providersNeeded } from '../modules';

export interface Versions {
  readonly provider: Provider;
  /** Undefined if the old version is not known. */
  readonly before: string | undefined;
  readonly after: string;
  /** Nothing names its version, so it has the one that `init` would choose. */
  readonly isGuess?: boolean;
}

/** The old and the new version of every provider that the plan needs. */
export function versionsOf(
  modules: readonly InstalledModule[],
  { state, providers }: Examination,
  context: ExaminationContext,
  releases: Releases,
): Promise<Versions[]> {
  const inUse = (wanted: Provider) => providers.find(({ provider }) => isSameProvider(provider, wanted));
  // The rules know a provider by the address that the state or the lock file gives it.
  const needed = unique(providersNeeded(modules, state).map((provider) => inUse(provider)?.provider ?? provider));
  return Promise.all(
    needed.map(async (provider): Promise<Versions> => {
      const judged = inUse(provider)?.judged ?? judgedVersion(provider, context.choices, context.evidence);
      const before = oldVersion(provider, context)?.text;
      if (judged) return { provider, before, after: judged.version.text };
      const constraints = modules
        .flatMap(({ files }) => providersOf(files).requirements)
        .flatMap((entry) => (isSameProvider(entry.provider, provider) && entry.constraint) || []);
      const newest = await releases.resolve(provider, unique(constraints).join(', ') || '>= 0');
      return { provider, before, after: newest.text, isGuess: true };
    }),
  );
}
