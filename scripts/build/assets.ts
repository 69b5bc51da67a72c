import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import type { RuleDocument } from '../../src/rules/yaml/document';
import { readRuleFolder } from '../../src/rules/yaml/read';
import { remember, toList, unique } from '../../src/support/collections';
import { writeSchemaTables } from './schema-tables';

export function writeAssets(): void {
  writeRules();
  writeSchemaTables();
  copyGrammar();
}

/** One JSON file for each provider type, so that a run reads only the rules that it can use. */
function writeRules(): void {
  const byType = new Map<string, RuleDocument[]>();
  for (const { file, document } of readRuleFolder('src/checkers')) {
    if (!file.replaceAll('\\', '/').endsWith(`/${document.id}.yaml`))
      throw new Error(`${file} is not named after its id`);
    const types = unique(toList(document.provider).map((source) => source.split('/')[1] as string));
    for (const type of types) remember(byType, type, () => []).push(document);
  }
  mkdirSync('dist/rules');
  for (const [type, documents] of byType) writeFileSync(`dist/rules/${type}.json`, JSON.stringify(documents));
}

/** The package itself would compile a native addon when installed. Its licence goes in with those of the bundle. */
function copyGrammar(): void {
  copyFileSync('node_modules/@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm', 'dist/tree-sitter-hcl.wasm');
}
