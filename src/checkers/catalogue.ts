import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Rule } from '../rules/rule';
import type { RuleDocument } from '../rules/yaml/document';
import { interpretRule } from '../rules/yaml/interpret';
import { linearPatterns, nativePatterns } from '../rules/yaml/patterns';
import { assetPath } from '../support/assets';
import { remember, unique } from '../support/collections';
import { DoctorError } from '../support/errors';
import type { Provider } from '../terraform/provider-address';
import { CODED_RULES, TABLE_RULES } from './coded';
import { CORE_RULES } from './core';

/**
 * The built-in rules and the user's. A provider's rules are loaded on first use, so adding rules does not slow
 * start-up.
 */
export class Catalogue {
  readonly core = CORE_RULES;
  private readonly byType = new Map<string, Promise<Rule[]>>();

  private constructor(readonly userRules: readonly Rule[]) {}

  static async open(folders: readonly string[] = []): Promise<Catalogue> {
    if (folders.length === 0) return new Catalogue([]);
    const { readRuleFolder } = await import('../rules/yaml/read');
    const taken = new Set((await new Catalogue([]).all()).map(({ id }) => id));
    // The config file and the command line may name the same folder.
    const distinct = new Map(folders.map((folder) => [resolve(folder), folder])).values();
    const rules = [...distinct].flatMap(readRuleFolder).map(({ file, document }) => {
      if (taken.has(document.id)) throw new DoctorError(`${file}: another rule already has the id ${document.id}`);
      taken.add(document.id);
      return interpretRule(document, linearPatterns);
    });
    return new Catalogue(rules);
  }

  async forProvider({ type, source }: Provider): Promise<Rule[]> {
    return [...(await this.ofType(type)), ...this.userRules].filter(({ providers }) => providers.includes(source));
  }

  async all(): Promise<Rule[]> {
    const types = unique([
      ...CODED_RULES.keys(),
      ...TABLE_RULES.keys(),
      ...readdirSync(assetPath('rules')).map((file) => basename(file, '.json')),
    ]);
    const builtIn = await Promise.all(types.sort().map((type) => this.ofType(type)));
    const byId = new Map([...this.core, ...builtIn.flat(), ...this.userRules].map((rule) => [rule.id, rule]));
    return [...byId.values()];
  }

  private ofType(type: string): Promise<Rule[]> {
    return remember(this.byType, type, async () => {
      const file = assetPath(`rules/${type}.json`);
      const documents: RuleDocument[] = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [];
      const coded = (await CODED_RULES.get(type)?.())?.default ?? [];
      const tabled = (await TABLE_RULES.get(type)?.())?.default ?? [];
      return [...coded, ...tabled, ...documents.map((document) => interpretRule(document, nativePatterns))];
    });
  }
}
