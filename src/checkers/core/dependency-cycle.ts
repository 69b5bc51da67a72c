import type { Resource } from '../../state/model';
import { parseResourceReference, unkeyedModule } from '../../state/traversal';
import { remember } from '../../support/collections';
import { listOf } from '../../support/words';
import { coreRule } from './core-rule';

interface Node {
  readonly address: string;
  resource?: Resource;
  readonly needs: Node[];
  order: number;
  lowest: number;
  nextEdge: number;
}

export const dependencyCycle = coreRule({
  id: 'core/dependency-cycle',
  title: 'The stored dependencies form a cycle',
  effect: 'error',
  message: 'A plan that removes or replaces all of these resources fails with "Error: Cycle".',
  advice:
    'Only the configuration says which edge is stale. An apply that keeps these resources records their dependencies ' +
    'again, even with no changes; -refresh-only does not. Otherwise remove the stale entry from "dependencies".',
  signatures: [['Error: Cycle:', '(destroy']],
  evidence: {
    basis: 'reproduced',
    note:
      'Terraform 1.15.5 and OpenTofu 1.11.5 fail to plan the removal or replacement of two resources that depend on ' +
      'each other. An apply without changes cures it.',
    links: ['https://github.com/hashicorp/terraform/issues/25611'],
  },
  create({ report }) {
    const nodes = new Map<string, Node>();
    const byName = new Map<string, Node>();
    const nodeAt = (address: string): Node =>
      remember(nodes, address, () => ({ address, needs: [], order: -1, lowest: 0, nextEdge: 0 }));
    const nodeNamed = (name: string): Node => nodeAt(parseResourceReference(name)?.resource ?? name);
    return {
      resource(resource) {
        let last: readonly string[] | undefined;
        let node: Node | undefined;
        // Data sources are never destroyed, and a deposed object may rightly hold the edges of an older configuration.
        for (const { dependencies, deposed } of resource.mode === 'managed' ? resource.instances : []) {
          if (!dependencies || dependencies === last || deposed) continue;
          last = dependencies;
          const module = unkeyedModule(resource.module);
          node ??= nodeAt(module ? `${module}.${resource.localAddress}` : resource.localAddress);
          node.resource ??= resource;
          for (const name of dependencies) node.needs.push(remember(byName, name, nodeNamed));
        }
      },
      end() {
        for (const cycle of cyclesOf(nodes.values())) {
          const [first, ...others] = cycle.sort((a, b) => (a.address < b.address ? -1 : 1));
          const detail = `with ${listOf(others.map(({ address }) => address))}`;
          report({ subject: first?.resource, path: ['dependencies'], certainty: 'likely', detail });
        }
      },
    };
  },
});

/** Tarjan's strongly connected components, without recursion: a chain can be as long as the state. */
function* cyclesOf(nodes: Iterable<Node>): Iterable<Node[]> {
  const FINISHED = Number.POSITIVE_INFINITY;
  const open: Node[] = [];
  let visited = 0;
  for (const start of nodes) {
    const trail = start.order < 0 ? [start] : [];
    for (let node = trail.at(-1); node; node = trail.at(-1)) {
      if (node.order < 0) {
        node.order = node.lowest = visited++;
        open.push(node);
      }
      const next = node.needs[node.nextEdge];
      if (next && next.order < 0) trail.push(next);
      else if (next) {
        node.lowest = Math.min(node.lowest, next.lowest);
        node.nextEdge++;
      } else {
        trail.pop();
        if (node.lowest !== node.order) continue;
        const component = open.splice(open.lastIndexOf(node));
        for (const member of component) member.lowest = FINISHED;
        if (component.length > 1) yield component;
      }
    }
  }
}
