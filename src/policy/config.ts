import { dirname } from 'node:path';
import { validateConfig } from '../generated/config.mjs';
import { readYamlFile } from '../support/yaml-file';
import { under } from '../terraform/root-layout';
import { type IgnoreEntry, Ignores } from './ignores';

interface ConfigDocument {
  readonly ignore?: readonly IgnoreEntry[] | null;
  readonly exclude?: readonly string[] | null;
  readonly rules?: readonly string[] | null;
  readonly baseline?: string;
}

export interface Config {
  readonly folder: string;
  readonly ignores: Ignores;
  /** Relative to `folder`. */
  readonly exclude: readonly string[];
  readonly rules: readonly string[];
  readonly baseline: string | undefined;
}

export function readConfig(file: string): Config {
  const { data, refuse } = readYamlFile<ConfigDocument>(file, validateConfig);
  for (const [index, { expires }] of (data.ignore ?? []).entries()) {
    if (expires !== undefined && new Date(expires).toJSON()?.slice(0, 10) !== expires) {
      refuse(['ignore', index, 'expires'], 'must be a date such as 2027-03-31');
    }
  }
  const folder = dirname(file);
  return {
    folder,
    ignores: new Ignores(file, data.ignore ?? []),
    exclude: data.exclude ?? [],
    rules: (data.rules ?? []).map((path) => under(folder, path)),
    baseline: data.baseline && under(folder, data.baseline),
  };
}
