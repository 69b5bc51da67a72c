// What replay can find. These have no checker: the provider itself is the check.
import { observedRules } from '../rules/observed-rule';
import type { RuleInfo } from '../rules/rule';
import type { FailureKind } from './outcome';

const VIA =
  'If the state has skipped releases, one of them may hold the upgrader: try `tfdoctor fix --via SOURCE@VERSION`.';
const OTHER_RELEASE = 'Try a later release with --provider, or stay on the one in use and refresh once with it.';
const MORE = '--show-provider-output prints all that the provider said, which may quote secrets.';

const rule = observedRules('replay', 'Found with --replay, by running the real provider on the stored instance.');

export const REPLAY_RULES: Readonly<Record<FailureKind | 'changed-value', RuleInfo>> = {
  panic: rule(
    'panic',
    'The provider panics on this instance',
    'panic',
    'The provider panics while it reads the stored instance, which blocks every plan.',
    `${OTHER_RELEASE} ${VIA} ${MORE}`,
  ),
  error: rule(
    'error',
    'The provider cannot read this instance',
    'error',
    'The provider refuses the stored instance, which blocks every plan.',
    `${OTHER_RELEASE} ${VIA} ${MORE}`,
  ),
  'removed-type': rule(
    'removed-type',
    'The provider does not have this resource type',
    'error',
    'Terraform has no schema to read the stored instance with.',
    "While still on a release that has the type, move the object to its successor or forget it with a `removed` block. The provider's upgrade guide names the successor.",
  ),
  'newer-schema': {
    hasRollback: true,
    ...rule(
      'newer-schema',
      'A newer provider wrote this instance',
      'error',
      'Terraform does not take an instance back to an older schema.',
      'Use the release that wrote it, or go back to a state from before that upgrade. Lowering the number by hand undoes none of its changes.',
    ),
  },
  identity: rule(
    'identity',
    'The stored identity does not fit the provider',
    'error',
    'Terraform cannot decode the stored identity with the identity schema of the provider.',
    'Use the release that wrote it. Failing that, forget the object with `terraform state rm` and import it again.',
  ),
  'changed-value': rule(
    'changed-value',
    'The upgrade changes a stored value',
    'replace',
    "The provider's upgrader drops or replaces an argument that its new schema still has. Unless a refresh restores it, the next plan will change or replace the object.",
    'Read the first plan after the bump with care. If it shows this argument, try a later release.',
  ),
};
