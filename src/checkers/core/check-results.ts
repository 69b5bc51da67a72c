import type { VersionRange } from '../../rules/ranges';
import type { Patch } from '../../rules/rule';
import { parseSpan } from '../../state/json-spans';
import type { State } from '../../state/model';
import { type Json, listAt, stringAt } from '../../support/json';
import { parseTraversal } from '../../terraform/traversal';
import { coreRule, REFUSED_ON_LOADING } from './core-rule';

const UNTIL_1_4: VersionRange[] = [
  { introduced: '1.3.0', fixed: '1.3.10' },
  { introduced: '1.4.0', fixed: '1.4.7' },
];
const UNREADABLE_BY: Record<string, VersionRange[]> = {
  check: UNTIL_1_4,
  var: [...UNTIL_1_4, { introduced: '1.5.0', fixed: '1.5.7' }],
};
const KINDS = ['resource', 'output', 'check', 'var'];

function indicesWhere(state: State, holds: (result: Json) => boolean): number[] {
  const span = state.spans.get('check_results');
  return listAt(span && parseSpan(state.bytes, span)).flatMap((result, index) => (holds(result) ? index : []));
}

const removing = (indices: number[]): Patch => ({
  safety: 'unsafe',
  summary: 'remove those check results',
  risk: 'The last outcome of the checks is forgotten. The next apply records it again.',
  edits: indices.toReversed().map((index) => ({ op: 'remove', path: ['check_results', index] })),
});

export const unsupportedCheckResult = coreRule({
  id: 'core/unsupported-check-result',
  title: 'An older Terraform cannot read these check results',
  versions: UNREADABLE_BY.var,
  effect: 'error',
  ordinary: true,
  message:
    'A newer Terraform recorded a kind of check that this version refuses. Reading the state through terraform_remote_state fails too.',
  advice: 'The next apply with the newer Terraform writes the entries again, so a patch does not last.',
  signatures: [['unsupported checkable object kind']],
  evidence: {
    basis: 'reproduced',
    note: 'Terraform 1.3.9 refuses both kinds and 1.5.7 reads them. The other bounds were read from source.',
    links: [
      'https://github.com/hashicorp/terraform/issues/34114',
      'https://github.com/hashicorp/terraform/issues/33770',
    ],
  },
  create: ({ state, report }) => ({
    end() {
      for (const [kind, versions] of Object.entries(UNREADABLE_BY)) {
        const indices = indicesWhere(state, (result) => stringAt(result, 'object_kind') === kind);
        if (indices.length > 0) report({ path: ['check_results', kind], versions, patch: removing(indices) });
      }
    },
  }),
});

export const malformedCheckResult = coreRule({
  id: 'core/malformed-check-result',
  title: 'A check result has a malformed address',
  effect: 'error',
  message: 'Terraform and OpenTofu refuse to load the whole file.',
  advice: 'Remove the entry from "check_results".',
  evidence: REFUSED_ON_LOADING,
  create: ({ state, report }) => ({
    end() {
      const indices = indicesWhere(state, (result) => {
        const objects = listAt(result, 'objects').map((object) => stringAt(object, 'object_addr'));
        const addresses = [stringAt(result, 'config_addr'), ...objects];
        const isMalformed = (address = ''): boolean => (parseTraversal(address)?.length ?? 0) < 2;
        return KINDS.includes(stringAt(result, 'object_kind') ?? '') && addresses.some(isMalformed);
      });
      if (indices.length > 0) report({ path: ['check_results'], patch: removing(indices) });
    },
  }),
});
