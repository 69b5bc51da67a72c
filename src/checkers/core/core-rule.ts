import type { Rule } from '../../rules/rule';
import type { ResourceKind } from '../../state/model';

export const coreRule = (rule: Omit<Rule, 'kind' | 'providers'>): Rule => ({
  kind: 'core',
  phase: 'load',
  providers: [],
  ...rule,
});

export const isNotPlain = ({ isPlain }: ResourceKind): boolean => !isPlain;

export const LOADER = 'https://github.com/hashicorp/terraform/blob/main/internal/states/statefile/version4.go';

export const REFUSED_ON_LOADING: Rule['evidence'] = {
  basis: 'reproduced',
  note: 'Terraform 1.15.5 and OpenTofu 1.11.5 refuse to load such a file.',
  links: [LOADER],
};
