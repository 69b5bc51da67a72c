// HCL for objects whose type is gone. The snippets of one state can be pasted together into its root module.
import { formatKey, type Instance, type Resource } from '../../state/model';
import { printable, shellWord } from '../../support/quote';
import { programOf } from '../../terraform/provider-address';
import { isName, parseTraversal, unkeyedModule } from '../../terraform/traversal';
import type { Removal } from './table';

export type Cure = 'forget' | 'import' | 'move';

/** The first releases of each program that accept a block in the form written here. */
const NEEDS = {
  import: 'Terraform 1.5 or OpenTofu 1.6',
  moved: 'Terraform 1.8 or OpenTofu 1.10',
  removed: 'Terraform 1.7 or OpenTofu 1.10',
};

interface Addresses {
  /** The address without keys, as a `removed` block needs it. */
  readonly unkeyed: string;
  /** The address with its modules' keys, and with the given resource type. */
  as(type: string): string;
}

/** Writes each block only once, even if the resource or its module has several instances. */
export function snippetWriter(): (instance: Instance, cure: Cure, removal: Removal) => string | undefined {
  const forgotten = new Set<string>();
  let current: Resource | undefined;
  let imported: Resource | undefined;
  let addresses: Addresses | undefined;
  return ({ resource, key, deposed }, cure, { introduced, successors, movableSince }) => {
    const isFirst = resource !== current;
    if (isFirst) [current, addresses] = [resource, addressesOf(resource)];
    if (!addresses) return undefined;
    const old = addresses.as(resource.type);
    const next = addresses.as(successors.length === 1 ? (successors[0] as string) : 'NEW_TYPE');
    const choice = successors.length > 1 ? [`# NEW_TYPE is ${successors.join(' or ')}.`] : [];
    const lines: string[] = [];
    if (isFirst && cure === 'move') {
      lines.push(`# This needs at least provider ${movableSince}, and ${NEEDS.moved}.`, ...choice);
      lines.push('moved {', `  from = ${old}`, `  to   = ${next}`, '}');
    } else if (isFirst) {
      if (!forgotten.has(addresses.unkeyed)) {
        lines.push(
          `# Delete the resource block, and apply this with a provider older than ${introduced}.`,
          `# It needs at least ${NEEDS.removed}.`,
        );
        lines.push('removed {', `  from = ${addresses.unkeyed}`, '  lifecycle {', '    destroy = false', '  }', '}');
      }
      forgotten.add(addresses.unkeyed);
      const program = programOf(resource.provider?.host);
      lines.push(`# Or, with any release: ${program} state rm ${shellWord(old)}`);
    }
    if (cure === 'import' && !deposed) {
      if (resource !== imported) {
        lines.push('# Once the provider has the new type, write a resource block for it, and add this.');
        lines.push(`# It needs at least ${NEEDS.import}.`, ...choice);
      }
      imported = resource;
      lines.push('import {', `  to = ${next}${formatKey(key)}`, '  id = "IMPORT_ID"', '}');
    }
    return lines.join('\n') || undefined;
  };
}

/**
 * Rebuilds the address from its parts, so that stored text cannot inject code. Returns undefined if it is malformed.
 */
function addressesOf({ module, type, name }: Resource): Addresses | undefined {
  const unkeyed = unkeyedModule(module);
  const isPlain = unkeyed !== undefined && isName(name) && printable(unkeyed + name) === unkeyed + name;
  if (!isPlain) return undefined;
  const steps = (parseTraversal(module) ?? []).map((step) => (step.name ? `.${step.name}` : formatKey(step.key)));
  const inside = (parent: string, type: string): string => `${parent && `${parent}.`}${type}.${name}`;
  const keyed = steps.join('').slice(1);
  return { unkeyed: inside(unkeyed, type), as: (other) => inside(keyed, other) };
}
