import type { Patch, Rule } from '../../rules/rule';
import type { Instance } from '../../state/model';
import { remember } from '../../support/collections';
import { stringAt } from '../../support/json';
import { findBadStringData } from './string-data';

const path = ['yaml_body'];
const storedPath = ['attributes', ...path];

/** The key, or an escape of YAML's or JSON's that could spell it. */
const KEY_OR_ESCAPE = /stringData|\\(\\|u00[4-7])/;

export const nullStringData: Rule = {
  id: 'kubectl/null-string-data',
  title: 'A Secret whose stringData is not a map',
  kind: 'provider',
  providers: ['alekc/kubectl', 'froberg-co/kubectl'],
  types: ['kubectl_manifest'],
  versions: [
    { provider: 'alekc/kubectl', introduced: '2.0.4-incluster1', fixed: '2.1.0-beta1', recommended: '2.1.0' },
    { provider: 'froberg-co/kubectl', introduced: '2.0.5', last: '2.0.9' },
  ],
  effect: 'panic',
  message: 'The provider takes stringData for a map whenever it refreshes, creates or updates the Secret.',
  advice:
    'To stay on an affected version, write `stringData: {}` in the configuration (`stringData = {}` in yamlencode), ' +
    'then patch the state or apply once with -refresh=false. Without that change the next apply stores the null again.',
  signatures: [['not map[string]interface {}', 'getLiveManifestFields_WithIgnoredFields']],
  evidence: {
    basis: 'source',
    note:
      'The crash and its range were read from source. With 2.1.3 on a real API server, the patched state and the ' +
      'advised configuration plan no change.',
    links: ['https://github.com/alekc/terraform-provider-kubectl/issues/120'],
  },
  create({ evidence, report }) {
    const stored = new Set<string>();
    return {
      instance(subject) {
        const fault = subject.derived(faultOf);
        if (!fault) return;
        if (evidence.plan) stored.add(subject.address);
        report({ subject, path, patch: fault.patch, detail: fault.detail });
      },
      change(subject) {
        if (stored.has(subject.address) || !subject.actions.some((action) => /^(create|update)$/.test(action))) return;
        const bad = findBadStringData(stringAt(subject.after, 'yaml_body') ?? '');
        if (bad) report({ subject, path, detail: `stringData is ${bad.found} in the plan` });
      },
    };
  },
};

interface Fault {
  readonly detail: string;
  readonly patch?: Patch;
}

/** Secrets whose null is at the same place share a patch. If all are broken, that saves a twelfth of the memory. */
const patchedAt = new Map<string, Fault>();

function faultOf(instance: Instance): Fault | undefined {
  const body = instance.mentions(KEY_OR_ESCAPE) && instance.attribute('yaml_body');
  const bad = typeof body === 'string' ? findBadStringData(body) : undefined;
  if (!bad) return undefined;
  const { found, cure } = bad;
  const unpatched = (why: string): Fault => ({ detail: `stringData is ${found}; no patch: ${why}` });
  if (found !== 'null') return unpatched('it would lose a value');
  if (!cure) return unpatched('the null has an anchor, alias, tag or merge');
  // Then any byte that differs from the configuration destroys and recreates the Secret.
  if (instance.attribute('force_new') === true) return unpatched('force_new would recreate the Secret');
  return remember(patchedAt, `${cure.start} ${cure.end} ${cure.text}`, () => {
    const edits = [{ op: 'replace-text', path: storedPath, ...cure, harmless: true } as const];
    const patch = { safety: 'safe', summary: 'replace the null stringData with {}', edits } as const;
    return { detail: 'stringData is null', patch };
  });
}
