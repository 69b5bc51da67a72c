// What one plan showed, whether it was a forecast or a real one. Nothing here holds a stored or configured value.
import type { NotPlanned } from '../diagnose/report';
import type { Location } from '../evidence/location';
import { groupBy, unique } from '../support/collections';
import type { Path } from '../support/json';
import type { Provider } from '../terraform/provider-address';

export interface Change {
  readonly address: string;
  readonly action: 'create' | 'update' | 'replace' | 'destroy';
  readonly provider?: Provider;
  /** The top-level attributes that change. */
  readonly attributes: readonly string[];
  /** Those of them that force a replacement. */
  readonly forcing: readonly string[];
  /** It changes only because a value that it takes from another object is no longer known. */
  readonly isKnockOn?: boolean;
  /** For each attribute that forces it, the configuration still fits what is stored. Only a forecast says. */
  readonly isUnasked?: boolean;
  /** A sentence for its finding. */
  readonly detail?: string;
  /** Why the real plan may not show it, as a sentence. Absent if the change is firm. */
  readonly doubt?: string;
  readonly location?: Location;
}

export interface Failure {
  /** A `setting` is one that a provider block lacks, and that the real plan's environment may give. */
  readonly kind: 'panic' | 'error' | 'invalid' | 'hang' | 'deprecated' | 'setting';
  /** The instance, the resource, or `provider["HOST/NAMESPACE/TYPE"]`. Empty if Terraform named none. */
  readonly address: string;
  readonly provider?: Provider;
  readonly path: Path;
  /** A few words that are safe to print. */
  readonly title: string;
  /** Of a panic, innermost first. */
  readonly frames?: readonly string[];
  /** All that was said, which may quote secrets. It is matched against rules, and printed only on request. */
  readonly output?: string;
  /** A few more words that are safe to print, such as the module that holds the line. */
  readonly detail?: string;
  readonly location?: Location;
  /** Terraform planned nothing that depends on it. */
  readonly endsPlan?: boolean;
  /** The proxy's call that failed, for whoever wants to try it again. */
  readonly call?: object;
}

/** These stop nothing, but are found and compared in the same way. */
export const isRemark = ({ kind }: Failure): boolean => kind === 'deprecated' || kind === 'setting';

/** Why something could not be planned. It is a gap in the coverage, and no finding. */
export interface Excuse {
  /** A clause. */
  readonly reason: string;
  /** A sentence. */
  readonly remedy: string;
}

export interface Skipped extends Excuse {
  readonly address: string;
}

export interface PlanOutcome {
  readonly changes: readonly Change[];
  readonly failures: readonly Failure[];
  readonly skipped?: readonly Skipped[];
  /** The addresses of the stored instances that were planned without a failure. */
  readonly planned: ReadonlySet<string>;
}

/** `module.a["x"].aws_vpc.main[0]` gives `module.a.aws_vpc.main`. */
export const withoutKeys = (address: string): string =>
  address.includes('provider["') ? address : address.replace(/\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g, '');

export const byReason = (skipped: readonly Skipped[]): NotPlanned[] =>
  [...groupBy(skipped, ({ reason }) => reason).values()].map((group) => {
    const [{ reason, remedy }] = group;
    return { reason, remedy, addresses: unique(group.map(({ address }) => address).filter(Boolean)).sort() };
  });
