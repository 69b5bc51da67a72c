// What the rules about kubernetes_manifest share. The resource began in kubernetes-alpha, which ended at 0.6.0.

import type { VersionRange } from '../../rules/ranges';
import type { Effect, RuleContext } from '../../rules/rule';
import { compareTo } from '../../terraform/version';

export const ALPHA = 'hashicorp/kubernetes-alpha';
export const KUBERNETES = 'hashicorp/kubernetes';
export const MANIFEST = 'kubernetes_manifest';

export const REPORT = 'https://github.com/hashicorp/terraform-provider-kubernetes-alpha/issues/178';

export const EVERY_ALPHA: VersionRange = { provider: ALPHA, introduced: '0.3.0', last: '0.6.0' };

/** 2.8.0 fixed this fault by using tuples. 2.22.0 is recommended, because tuples had another panic until then. */
export const UNTIL_TUPLES: VersionRange = {
  provider: KUBERNETES,
  introduced: '2.4.0',
  fixed: '2.8.0',
  recommended: '2.22.0',
};

/** From these releases on, mixed types are an ordinary error. */
const REFUSED_FROM: Record<string, string> = { [ALPHA]: '0.6.0', [KUBERNETES]: '2.19.0' };

export const effectAt = ({ provider, version }: RuleContext): Effect =>
  version && compareTo(version, REFUSED_FROM[provider?.source ?? ''] ?? '0.0.0') >= 0 ? 'error' : 'panic';

/** Whether this release reads the API server's published schema. Later releases read the definition itself. */
export const readsPublishedSchema = ({ provider, version }: RuleContext): boolean =>
  provider?.source === ALPHA && version !== undefined && compareTo(version, '0.5.0') < 0;
