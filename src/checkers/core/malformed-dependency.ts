import type { Patch } from '../../rules/rule';
import { type Edit, setConstant } from '../../state/edits';
import { remember } from '../../support/collections';
import { parseResourceReference } from '../../terraform/traversal';
import { coreRule, REFUSED_ON_LOADING } from './core-rule';

export const malformedDependency = coreRule({
  id: 'core/malformed-dependency',
  title: 'A dependency is not the address of a resource',
  effect: 'error',
  message: 'Terraform and OpenTofu refuse to load the whole file. A dependency names a resource, with no instance key.',
  advice: 'Take the key off, or remove the entry. The next apply records the dependencies again.',
  signatures: [['Invalid address: A resource address is required']],
  evidence: REFUSED_ON_LOADING,
  create({ report }) {
    const references = new Map<string, ReturnType<typeof parseResourceReference>>();
    const referenceOf = (name: string) => remember(references, name, parseResourceReference);
    let soundList: readonly string[] | undefined;
    return {
      instance(subject) {
        const names = subject.dependencies;
        if (!names || names === soundList) return;
        if (names.every((name) => referenceOf(name)?.keyed === false)) {
          soundList = names;
          return;
        }
        const edits = names.flatMap((name, index): Edit[] => {
          const reference = referenceOf(name);
          if (!reference) return [{ op: 'remove', path: ['dependencies', index] }];
          return reference.keyed ? [setConstant(['dependencies', index], reference.resource)] : [];
        });
        report({ subject, path: ['dependencies'], patch: patchOf(edits.reverse()) });
      },
    };
  },
});

function patchOf(edits: Edit[]): Patch {
  if (edits.every(({ op }) => op === 'set')) return { safety: 'safe', summary: 'depend on the whole resource', edits };
  const risk = 'Until the next apply records them again, objects may be destroyed in the wrong order.';
  return { safety: 'unsafe', summary: 'remove the malformed dependencies', risk, edits };
}
