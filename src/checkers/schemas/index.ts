// Rules that are generated from a table of a provider's resource types.
import { readFileSync } from 'node:fs';
import type { Rule } from '../../rules/rule';
import { assetPath } from '../../support/assets';
import { remember } from '../../support/collections';
import { newerSchemaRule } from './newer-schema';
import { removedTypeRule } from './removed-type';
import type { SchemaTable } from './table';

const made = new Map<string, Rule[]>();

/** `source` is the provider that was sampled. `editions` are other providers that remove the same types. */
export function schemaRules(source: string, editions: readonly string[] = []): Rule[] {
  return remember(made, source, () => {
    const type = source.split('/')[1] as string;
    const table: SchemaTable = JSON.parse(readFileSync(assetPath(`schemas/${type}.json`), 'utf8'));
    return [
      ...(Object.keys(table.removals).length > 0 ? [removedTypeRule(type, [source, ...editions], table)] : []),
      ...(table.releases.length > 0 ? [newerSchemaRule(type, source, table)] : []),
    ];
  });
}
