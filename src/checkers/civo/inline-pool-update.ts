import type { Rule } from '../../rules/rule';
import { type Path, valueAt } from '../../support/json';

// If any of these changes too, the provider returns an ordinary error before it reaches the faulty call.
const REFUSED_FIRST: Path[] = [['pools', 0, 'size'], ['network_id'], ['firewall_id'], ['kubernetes_version']];

export const inlinePoolUpdate: Rule = {
  id: 'civo/inline-pool-update',
  title: "Changing a cluster's inline node pool",
  kind: 'provider',
  providers: ['civo/civo'],
  types: ['civo_kubernetes_cluster'],
  versions: [{ introduced: '1.0.17', fixed: '1.0.30' }],
  effect: 'panic',
  message: 'After it resizes the pool, the provider reads cluster_id, which a cluster does not have.',
  advice:
    'No state patch helps. If the apply has already crashed, the pool was resized, so wait and then refresh. Never remove pools[0].',
  signatures: [['waitForKubernetesNodePoolCreate', 'resourceKubernetesClusterUpdate']],
  evidence: {
    basis: 'source',
    note: 'Read at the commits that introduced and fixed it. No provider binary was run.',
    links: ['https://github.com/civo/terraform-provider-civo/issues/137'],
  },
  create: ({ evidence, report }) => ({
    instance(subject) {
      if (evidence.plan) return;
      const message = 'Nothing is wrong in the state, but an apply that scales or relabels the inline pool panics.';
      report({
        subject,
        path: ['pools'],
        certainty: 'possible',
        message,
        advice: 'Pass --plan to see whether one does.',
      });
    },
    change(subject) {
      const changes = (path: Path): boolean =>
        valueAt(subject.afterUnknown, ...path) !== true &&
        JSON.stringify(valueAt(subject.before, ...path)) !== JSON.stringify(valueAt(subject.after, ...path));
      if (subject.actions.join() !== 'update' || !changes(['pools']) || REFUSED_FIRST.some(changes)) return;
      report({ subject, path: ['pools'] });
    },
  }),
};
