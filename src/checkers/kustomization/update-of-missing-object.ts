import type { Rule } from '../../rules/rule';
import { stringAt } from '../../support/json';
import { LOOKUP_PANIC } from './lookup-panic';
import { isSameKind, isSameName, nameIn, presenceIn } from './objects';

const path = ['manifest'];

export const updateOfMissingObject: Rule = {
  ...LOOKUP_PANIC,
  id: 'kustomization/update-of-missing-object',
  title: 'An update of an object that no longer exists',
  message: 'The apply plans the update again without a refresh, and the provider crashes when it finds no object.',
  advice:
    'Discard the saved plan and plan again, without -refresh=false: the refresh drops the object and plans to create ' +
    'it. No state patch is needed. Never edit manifest in the state.',
  create({ evidence, report }) {
    const presenceOf = presenceIn(evidence.inventories);
    return {
      instance(subject) {
        if (evidence.plan || evidence.inventories.length === 0) return;
        const object = nameIn(subject.attribute('manifest'));
        if (!object || presenceOf(object) !== 'gone') return;
        const message = 'The inventory lacks the object. Only a saved plan or -refresh=false can try to update it.';
        report({ subject, path, certainty: 'possible', message });
      },
      change(subject) {
        const [oldText, newText] = [stringAt(subject.before, 'manifest'), stringAt(subject.after, 'manifest')];
        if (subject.actions.join() !== 'update' || oldText === newText) return;
        const [before, after] = [nameIn(oldText), nameIn(newText)];
        if (!before || (after && !(isSameName(before, after) && isSameKind(before, after)))) return;
        const presence = presenceOf(before);
        // The inventory may be old, or filtered by label.
        if (presence === 'gone') report({ subject, path, certainty: 'likely', detail: 'not in the inventory' });
        if (presence !== 'unknown') return;
        report({
          subject,
          path,
          certainty: 'possible',
          message: 'The plan updates the object. If it is deleted before the apply, the provider panics.',
          advice: 'To see that it still exists, pass the output of `kubectl get KIND -A -o json` as --inventory.',
        });
      },
    };
  },
};
