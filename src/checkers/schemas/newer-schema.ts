import type { FindingDraft, Rule } from '../../rules/rule';
import { remember } from '../../support/collections';
import { listOf } from '../../support/words';
import { compareTo, type Version } from '../../terraform/version';
import { highestAt, type Observation, parseHistory } from './history';
import type { SchemaTable } from './table';

export const newerSchemaRule = (type: string, source: string, table: SchemaTable): Rule => ({
  id: `${type}/newer-schema`,
  title: 'A newer provider wrote this instance',
  kind: 'provider',
  providers: [source],
  effect: 'error',
  ordinary: true,
  hasRollback: true,
  message: 'The stored schema version is higher than this release knows, and Terraform cannot downgrade an instance.',
  advice:
    'Use the release that wrote it, or a state from before that upgrade. Do not lower the number by hand, since the attributes would keep their newer form.',
  signatures: [['Resource instance managed by newer provider version', `Upgrade the ${type} provider`]],
  evidence: {
    basis: 'reproduced',
    note: `Schema versions come from the builds of ${listOf(table.releases, Infinity)}. The releases at which they changed come from the source and from published schemas.`,
    links: ['https://github.com/hashicorp/terraform-provider-aws/issues/31594'],
  },
  create({ version, report }) {
    if (!version) return {};
    const drafts = new Map<string, Map<number, FindingDraft | undefined>>();
    return {
      instance(subject) {
        if (subject.schemaVersion === 0) return;
        const { type } = subject.resource;
        const ofType = remember(drafts, type, () => new Map<number, FindingDraft | undefined>());
        const draft = remember(ofType, subject.schemaVersion, (stored) =>
          draftOf(historyOf(table, type), stored, version),
        );
        if (draft) report({ ...draft, subject });
      },
    };
  },
});

function historyOf({ histories }: SchemaTable, type: string): Observation[] {
  const heading = `\n${type}: `;
  const start = histories.indexOf(heading) + heading.length;
  return start < heading.length ? [] : parseHistory(histories.slice(start, histories.indexOf('\n', start)));
}

function draftOf(history: readonly Observation[], stored: number, version: Version): FindingDraft | undefined {
  const highest = highestAt(history, version);
  if (highest === undefined || highest >= stored) return undefined;
  const canRead = ({ schemaVersion }: Observation): boolean => schemaVersion >= stored;
  const next = history.findIndex(({ release }) => compareTo(version, release) <= 0);
  const first = history.slice(0, next).findLastIndex(canRead) + 1;
  const able = history.slice(next).find(canRead);
  return {
    detail: `schema version ${stored}, where the provider reads up to ${highest}`,
    versions: [
      { introduced: history[first]?.release, ...(able ? { fixed: able.release } : { last: history.at(-1)?.release }) },
    ],
  };
}
