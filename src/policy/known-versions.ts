import type { Examination, ProviderInUse } from '../diagnose/diagnose';
import type { BeforeBump } from '../roots/root';
import { displayName, isSameProvider, type Provider } from '../terraform/provider-address';

/** A bump to a version that is not known has not been judged, so it must not pass. */
export function requireKnownVersions(examination: Examination, beforeBump: BeforeBump | undefined): Examination {
  if (!beforeBump || examination.error) return examination;
  const { moved, outgrown = [] } = beforeBump;
  const isHalfBumpReported = examination.findings.some(({ rule }) => rule.leavesUnjudged === 'version');
  const isUnjudged = ({ provider, judged }: ProviderInUse): boolean => {
    const isAmong = (others: readonly Provider[]): boolean => others.some((other) => isSameProvider(other, provider));
    if (!judged) return moved === 'unknown' || isAmong(moved);
    return judged.from === 'lock file' && isAmong(outgrown) && !isHalfBumpReported;
  };
  const names = examination.providers
    .filter((inUse) => inUse.coverage.instances > 0 && isUnjudged(inUse))
    .map(({ provider }) => displayName(provider));
  if (names.length === 0) return examination;
  const error =
    `this branch may change the version of ${names.join(' and ')}, and no lock file or exact pin gives the new one. ` +
    'Run `terraform init -upgrade` and commit the lock file, or name the version with --provider.';
  return { ...examination, error };
}
