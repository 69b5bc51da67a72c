import type { Instance } from '../../state/model';
import { remember } from '../../support/collections';
import { cloudIdOf, hashOfStoredId } from '../cloud-id';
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
    const holders = new Map<number, Instance>();
    const managers = new Map<string, Instance>();
    const firstManagerOf = (instance: Instance): Instance => {
      const id = cloudIdOf(instance);
      return id ? remember(managers, id, () => instance) : instance;
    };
    return {
      instance(subject) {
        const hash = hashOfStoredId(subject);
        const holder = hash === undefined ? subject : remember(holders, hash, () => subject);
        if (holder === subject) return;
        firstManagerOf(holder);
        const first = firstManagerOf(subject);
        // One address that is stored twice is another rule's finding.
        if (first === subject || first.address === subject.address) return;
        report({ subject, certainty: 'possible', detail: `also managed by ${first.address}` });
      },
    };
  },
});
