import type { Rule } from '../../rules/rule';
import type { Flaw } from '../../state/model';
import { positionOf } from '../../state/refusals';
import { coreRule, LOADER, REFUSED_ON_LOADING } from './core-rule';

// Only this many findings get a line number, because each one means counting from the top of the file.
const MOST_POSITIONS = 20;

const reportFlaws =
  (kind: Flaw['kind']): Rule['create'] =>
  ({ state, report }) => ({
    end() {
      for (const [index, { owner, field, problem }] of state.flaws.filter((flaw) => flaw.kind === kind).entries()) {
        const where =
          owner && index < MOST_POSITIONS ? `, in the object at ${positionOf(state.bytes, owner.start)}` : '';
        report({ subject: owner, path: field ? [field] : [], detail: `${problem}${where}` });
      }
    },
  });

export const invalidField = coreRule({
  id: 'core/invalid-field',
  title: 'A field of the state format has a value that is not allowed',
  effect: 'error',
  message: 'Terraform and OpenTofu refuse to load the whole file.',
  advice: 'Correct the field, or put back the last copy that loaded.',
  signatures: [
    ['Invalid state file format: The state file field'],
    ['Invalid state file format', 'illegal base64 data'],
    ['Invalid resource mode in state'],
    ['Invalid resource instance metadata in state'],
  ],
  evidence: REFUSED_ON_LOADING,
  create: reportFlaws('invalid'),
});

export const repeatedField = coreRule({
  id: 'core/repeated-field',
  title: 'A field of the state format appears twice in one object',
  effect: 'loss',
  message: 'Terraform keeps the last value, or merges two lists element by element, without a warning.',
  advice: 'Keep one of the two. Until then, tfdoctor examines only the last one and offers no patch for this file.',
  evidence: {
    basis: 'reproduced',
    note: 'With two "resources" lists, Terraform 1.15.5 lists only one.',
    links: [LOADER],
  },
  create: reportFlaws('repeated'),
});
