import { judgedVersion, oldVersion } from '../evidence/provider-versions';
import { isSameProvider, type Provider } from '../terraform/provider-address';
import type { Version } from '../terraform/version';
import type { Examination, ExaminationContext } from './diagnose';

/** The old and the new version of one provider in a root. */
export interface Bump {
  /** The version in use on the main branch. */
  readonly from: Version | undefined;
  /** The version judged. */
  readonly to: Version | undefined;
  /** The root's lock file has yet to be moved to `to`. */
  readonly isProposed: boolean;
}

export const isPending = ({ from, to }: Bump): boolean =>
  from !== undefined && to !== undefined && from.text !== to.text;

export function bumpOf(provider: Provider, { providers }: Examination, context: ExaminationContext): Bump {
  const to = providers.find((inUse) => isSameProvider(inUse.provider, provider))?.judged?.version;
  const locked = judgedVersion(provider, [], context.evidence)?.version;
  const from = oldVersion(provider, context);
  return { from, to, isProposed: isPending({ from: locked, to, isProposed: false }) };
}
