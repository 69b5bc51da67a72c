import type { FindingDraft, Rule } from '../../rules/rule';
import type { Instance } from '../../state/model';
import { remember } from '../../support/collections';
import { valueAt } from '../../support/json';
import { configuredAddress } from '../../terraform/traversal';
import { LOOKUP_PANIC, RESOURCE } from './lookup-panic';
import { isSameKind, isSameName, nameIn, nameOf, type ObjectName, presenceIn } from './objects';

/**
 * A key in the provider's id format, `group/Kind/namespace/name`, changes with the kind. Nearly every instance has one.
 */
const keepsItsAddress = ({ key, deposed }: Instance): boolean =>
  !deposed && (typeof key !== 'string' || key.split('/').length !== 4);

export const kindChanged: Rule = {
  ...LOOKUP_PANIC,
  id: 'kustomization/kind-changed',
  title: "An object's kind changes at one address",
  message:
    'The name and namespace stay, so the provider plans an update, looks for an object of the new kind or API group, ' +
    'and finds none. This repeats on every plan.',
  advice:
    'Give the new object an address of its own: rename the resource, without a moved block, or use for_each over the ' +
    "provider's ids. No state patch helps.",
  needsConfiguration: ({ resources }, _evidence, files) =>
    resources.some(({ type, instances }) => type === RESOURCE && instances.some(keepsItsAddress)) &&
    files.mayMention(RESOURCE),
  create({ evidence, report }) {
    const presenceOf = presenceIn(evidence.inventories);
    const stored = new Map<string, Instance[]>();
    const reported = new Set<string>();

    function compare(before: ObjectName | undefined, after: ObjectName | undefined, draft: FindingDraft): void {
      const address = draft.subject?.address ?? '';
      if (!before || !after || !isSameName(before, after) || isSameKind(before, after) || reported.has(address)) return;
      // Refresh drops an object that is gone, and there is no update left to plan.
      if (presenceOf(after) === 'live' || presenceOf(before) === 'gone') return;
      reported.add(address);
      // A kind that moved out of the `extensions` group is the same object under both groups.
      if (before.kind === after.kind && [before.group, after.group].includes('extensions')) return;
      report({ ...draft, path: ['manifest'] });
    }

    return {
      instance(instance) {
        if (evidence.configuration && keepsItsAddress(instance))
          remember(stored, configuredAddress(instance.resource), () => []).push(instance);
      },
      change(subject) {
        if (subject.actions.join() !== 'update') return;
        const [before, after] = [subject.before, subject.after].map((side) => nameIn(valueAt(side, 'manifest')));
        // This is only likely: the plan succeeded, so the lookup passed or was skipped at that time.
        compare(before, after, { subject, certainty: 'likely' });
      },
      configured(resource) {
        const instances = stored.get(resource.address);
        if (!instances || resource.hasInstances() === false) return;
        const after = nameOf(resource.jsonArgument('manifest'));
        const certainty = resource.hasInstances() ? 'certain' : 'likely';
        for (const subject of instances)
          compare(nameIn(subject.attribute('manifest')), after, { subject, certainty, location: resource.location });
      },
    };
  },
};
