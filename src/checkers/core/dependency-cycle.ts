import type { Resource, State } from '../../state/model';
import { remember } from '../../support/collections';
import { listOf } from '../../support/words';
import { configuredAddress, parseResourceReference } from '../../terraform/traversal';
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
    'Run an apply that keeps these resources. It records their dependencies again even if nothing changes, which ' +
    '-refresh-only does not. Otherwise, compare "dependencies" with the configuration and remove the stale entry.',
  signatures: [['Error: Cycle:', '(destroy']],
  evidence: {
    basis: 'reproduced',
    note:
      'Terraform 1.15.5 and OpenTofu 1.11.5 fail to plan the removal or replacement of two resources that depend on ' +
      'each other. An apply without changes cures it.',
    links: ['https://github.com/hashicorp/terraform/issues/25611'],
  },
  create: ({ state, report }) => ({
    end() {
      const cycles = [...cyclesOf(graphOf(state))].map((cycle) => cycle.sort(byAddress));
      for (const [first, ...others] of cycles.sort(([a], [b]) => byAddress(a as Node, b as Node))) {
        const detail = `with ${listOf(others.map(({ address }) => address))}`;
        report({ subject: first?.resource, path: ['dependencies'], certainty: 'likely', detail });
      }
    },
  }),
});

const byAddress = (a: Node, b: Node): number => (a.address < b.address ? -1 : 1);

/** The graph holds only resources that something depends on, since no other resource can be in a cycle. */
function graphOf({ resources, dependencyNames }: State): Iterable<Node> {
  const nodes = new Map<string, Node>();
  const byText = new Map<string, Node>();
  const names = new Set<string>();
  const nodeFor = (text: string): Node => {
    const address = parseResourceReference(text)?.resource ?? text;
    names.add(address.slice(address.lastIndexOf('.') + 1));
    return remember(nodes, address, () => ({ address, needs: [], order: -1, lowest: 0, nextEdge: 0 }));
  };
  for (const text of dependencyNames.keys()) byText.set(text, nodeFor(text));
  if (names.size === 0) return [];
  for (const resource of resources.filter(({ name }) => names.has(name))) {
    const node = nodes.get(configuredAddress(resource));
    if (!node) continue;
    node.resource ??= resource;
    forEachDependency(resource, (text) => node.needs.push(byText.get(text) as Node));
  }
  return nodes.values();
}

function forEachDependency({ mode, instances }: Resource, visit: (text: string) => void): void {
  // Skip data sources, which are never destroyed, and deposed objects, which may hold an older configuration's
  // dependencies.
  if (mode !== 'managed') return;
  let last: readonly string[] | undefined;
  for (const { dependencies, deposed } of instances) {
    if (!dependencies || dependencies === last || deposed) continue;
    last = dependencies;
    for (const text of dependencies) visit(text);
  }
}

/** Tarjan's strongly connected components. It is iterative, because a long chain would overflow the stack. */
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
