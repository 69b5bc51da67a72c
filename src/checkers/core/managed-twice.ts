import type { Instance } from '../../state/model';
import { remember } from '../../support/collections';
import { cloudIdOf, hashOfStoredId, mayHaveCloudId } from '../cloud-id';
import { coreRule } from './core-rule';

export const managedTwice = coreRule({
  id: 'core/managed-twice',
  title: 'Two instances manage the same cloud object',
  effect: 'loss',
  message: 'Each can undo the changes of the other, and destroying one of them deletes the object for both.',
  advice:
    'Keep one. Take the other out of the configuration, and forget it with `terraform state rm` before you apply.',
  evidence: {
    basis: 'source',
    note: 'Only ARNs, Azure resource ids and Google self links are compared, since other ids need not be unique.',
    links: [],
  },
  create({ report }) {
    const candidates: Instance[] = [];
    const hashes: number[] = [];
    return {
      concerns: mayHaveCloudId,
      instance(subject) {
        const hash = subject.derived(hashOfStoredId);
        if (hash === undefined) return;
        candidates.push(subject);
        hashes.push(hash);
      },
      end() {
        const managers = new Map<string, Instance>();
        for (const subject of withSharedHash(candidates, hashes)) {
          const id = cloudIdOf(subject);
          const first = id ? remember(managers, id, () => subject) : subject;
          // An address that is stored twice is reported by another rule.
          if (first.address === subject.address) continue;
          report({ subject, certainty: 'possible', detail: `also managed by ${first.address}` });
        }
      },
    };
  },
});

/**
 * The instances whose id hash is not unique, which is nearly always none. Sorting the hashes avoids a map as large as
 * the state.
 */
function withSharedHash(candidates: readonly Instance[], hashes: readonly number[]): Instance[] {
  const sorted = new Int32Array(hashes).sort();
  const shared = new Set(sorted.filter((hash, at) => at > 0 && hash === sorted[at - 1]));
  return shared.size > 0 ? candidates.filter((_, at) => shared.has(hashes[at] as number)) : [];
}
