import type { Patch } from '../../rules/rule';
import { type Edit, setConstant } from '../../state/edits';
import { parseResourceReference, type ResourceReference } from '../../terraform/traversal';
import { coreRule, REFUSED_ON_LOADING } from './core-rule';

/** Terraform 1.15 refuses these as the type of a managed resource. Terraform 1.5 and OpenTofu 1.11 do not. */
const RESERVED =
  /^(module\.[^.]+\.)*(arg|count|each|lazy|list|local|path|resource|self|template|terraform|var)\.[^.]+$/;

const REFUSED_BY_NEWER_TERRAFORM = {
  certainty: 'likely',
  message:
    'It names a variable, a local value or the like. Terraform 1.15 refuses to load the whole file, although Terraform 1.5 and OpenTofu load it.',
} as const;

function referenceIn(name: string): ResourceReference | undefined {
  const reference = parseResourceReference(name);
  return reference && !RESERVED.test(reference.resource) ? reference : undefined;
}

export const malformedDependency = coreRule({
  id: 'core/malformed-dependency',
  title: 'A dependency is not the address of a resource',
  effect: 'error',
  message: 'Terraform and OpenTofu refuse to load the whole file. A dependency names a resource, with no instance key.',
  advice: 'Take the key off, or remove the entry. The next apply records the dependencies again.',
  signatures: [
    ['Invalid address: A resource address is required'],
    ['Failed to load state', 'is reserved and cannot be used to target'],
  ],
  evidence: REFUSED_ON_LOADING,
  create({ state, report }) {
    const references = new Map([...state.dependencyNames.keys()].map((name) => [name, referenceIn(name)]));
    const isValid = (name: string): boolean => references.get(name)?.keyed === false;
    if ([...references.keys()].every(isValid)) return {};
    return {
      instance(subject) {
        const names = subject.dependencies;
        if (!names || names.every(isValid)) return;
        const edits = names.flatMap((name, index): Edit[] => {
          const reference = references.get(name);
          if (!reference) return [{ op: 'remove', path: ['dependencies', index] }];
          return reference.keyed ? [setConstant(['dependencies', index], reference.resource)] : [];
        });
        const isOnlyReserved = names.every((name) => parseResourceReference(name)?.keyed === false);
        report({
          subject,
          path: ['dependencies'],
          patch: patchOf(edits.reverse()),
          ...(isOnlyReserved && REFUSED_BY_NEWER_TERRAFORM),
        });
      },
    };
  },
});

function patchOf(edits: Edit[]): Patch {
  if (edits.every(({ op }) => op === 'set')) return { safety: 'safe', summary: 'depend on the whole resource', edits };
  const risk = 'Until the next apply records them again, objects may be destroyed in the wrong order.';
  return { safety: 'unsafe', summary: 'remove the malformed dependencies', risk, edits };
}
