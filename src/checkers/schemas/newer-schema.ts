import { contains } from '../../rules/ranges';
import type { FindingDraft, Rule } from '../../rules/rule';
import { remember } from '../../support/collections';
import { listOf } from '../../support/words';
import type { Version } from '../../terraform/version';
import { runsOf, type Samples } from './samples';

export const newerSchemaRule = (type: string, source: string, samples: Samples): Rule => ({
  id: `${type}/newer-schema`,
  title: 'A newer provider wrote this instance',
  kind: 'provider',
  providers: [source],
  effect: 'error',
  ordinary: true,
  message: 'Its schema version is above the one that this release has, and Terraform never goes back to an older one.',
  advice:
    'Use the release that wrote it, or a state from before that upgrade. Lowering the number by hand undoes none of its changes.',
  signatures: [['Resource instance managed by newer provider version', `Upgrade the ${type} provider`]],
  evidence: {
    basis: 'reproduced',
    note: `Schema versions come from the builds of ${listOf(samples.releases, Infinity)}. Another release is judged only if it lies between two that agree.`,
    links: ['https://github.com/hashicorp/terraform-provider-aws/issues/31594'],
  },
  create({ version, report }) {
    if (!version) return {};
    const faults = new Map<string, Map<number, FindingDraft | undefined>>();
    return {
      instance(subject) {
        if (subject.schemaVersion === 0) return;
        const { type } = subject.resource;
        const ofType = remember(faults, type, () => new Map<number, FindingDraft | undefined>());
        const fault = remember(ofType, subject.schemaVersion, (stored) => faultOf(samples, type, stored, version));
        if (fault) report({ ...fault, subject });
      },
    };
  },
});

function faultOf(samples: Samples, type: string, stored: number, version: Version): FindingDraft | undefined {
  const runs = runsOf(samples, type);
  const index = runs.findIndex(({ first, last }) => contains({ introduced: first, through: last }, version));
  const run = runs[index];
  if (run?.schemaVersion === undefined || run.schemaVersion >= stored) return undefined;
  const able = runs.slice(index).find(({ schemaVersion = -1 }) => schemaVersion >= stored);
  return {
    detail: `schema version ${stored}, where the provider has ${run.schemaVersion}`,
    versions: [{ introduced: run.first, through: run.last, recommended: able?.first }],
  };
}
