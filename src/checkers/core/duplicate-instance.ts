import type { Patch } from '../../rules/rule';
import { textOf } from '../../state/json-spans';
import type { Instance, Resource } from '../../state/model';
import { groupBy, remember } from '../../support/collections';
import { coreRule, REFUSED_ON_LOADING } from './core-rule';

export const duplicateInstance = coreRule({
  id: 'core/duplicate-instance',
  title: 'An object is stored twice',
  effect: 'error',
  message: 'Terraform and OpenTofu refuse to load the whole file. This usually comes from merging two states by hand.',
  advice: 'Keep one of the two. If they differ, find out which describes the live object before you choose.',
  signatures: [['Duplicate resource instance in state']],
  evidence: REFUSED_ON_LOADING,
  create: ({ state, report }) => ({
    end() {
      for (const instances of possibleClashes(state.resources)) {
        const seen = new Map<string | number | undefined, Instance>();
        for (const subject of instances) {
          const key = subject.deposed ? `${subject.deposed}${JSON.stringify(subject.key)}\0` : subject.key;
          const first = remember(seen, key, () => subject);
          if (first === subject) continue;
          const isCopy =
            compact(first) === compact(subject) && first.resource.providerText === subject.resource.providerText;
          report({
            subject,
            detail: isCopy ? 'the two are identical' : 'the two differ',
            patch: patchFor(subject, isCopy),
          });
        }
      }
    },
  }),
});

/** The instances of each resource address that has more than one. */
function possibleClashes(resources: readonly Resource[]): (readonly Instance[])[] {
  const clashes: (readonly Instance[])[] = [];
  for (const inModule of groupBy(resources, ({ module }) => module).values()) {
    const names = new Set<string>();
    for (const { name } of inModule) names.add(name);
    if (names.size === inModule.length) {
      for (const { instances } of inModule) if (instances.length > 1) clashes.push(instances);
      continue;
    }
    for (const entries of groupBy(inModule, ({ localAddress }) => localAddress).values()) {
      if (entries.length > 1 || entries[0].instances.length > 1)
        clashes.push(entries.flatMap(({ instances }) => instances));
    }
  }
  return clashes;
}

// Instances are compared as text, because parsing could round two different large numbers to the same value.
const compact = (instance: Instance): string =>
  textOf(instance.bytes, instance).replace(/("(?:[^"\\]+|\\.)*")|\s+/g, '$1');

function patchFor(instance: Instance, isCopy: boolean): Patch | undefined {
  const edits = [{ op: 'drop' } as const];
  if (isCopy) return { safety: 'safe', summary: 'drop the second copy', edits };
  if (instance.resource.mode !== 'data') return undefined;
  const risk = 'Its values are forgotten. The next plan reads the data source again.';
  return { safety: 'unsafe', summary: 'drop the later result of the data source', risk, edits };
}
