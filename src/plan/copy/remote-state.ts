// `terraform_remote_state` is built into Terraform, so no proxy sees it. It is pointed at a file of its stored outputs.
import { join } from 'node:path';
import type { Instance, State } from '../../state/model';
import { unique } from '../../support/collections';
import { sha256 } from '../../support/hash';
import { isObject, type Json, valueAt } from '../../support/json';
import { hclString } from '../../support/quote';
import { unkeyedModule } from '../../terraform/traversal';
import type { Overlay } from './overlay';

export const REMOTE_STATE = 'terraform_remote_state';

/** The block for an override file. `modules` are the addresses of all the modules that share this directory. */
export function remoteStateOverride(
  overlay: Overlay,
  state: State,
  modules: readonly string[],
  name: string,
  { config = 'null', workspace = 'null' }: Readonly<Record<string, string>>,
): string {
  const stored = state.resources
    .filter(({ mode, type, name: storedName }) => mode === 'data' && type === REMOTE_STATE && storedName === name)
    .filter(({ module }) => modules.includes(unkeyedModule(module) ?? ''))
    .flatMap(({ instances }) => instances)
    .map((instance) => ({
      file: writeOutputs(overlay, instance),
      key: [valueAt(instance.attribute('config'), 'value') ?? null, instance.attribute('workspace') ?? null],
    }));
  const files = unique(stored.map(({ file }) => file));
  // Terraform reports a file that is not there, and that instance is then listed as not planned.
  const missing = join(overlay.base, 'missing.tfstate');
  // Where instances read different states, each finds its own by the settings that it was stored with.
  const candidates = `jsondecode(${hclString(JSON.stringify(stored))})`;
  const matches = `[for one in ${candidates} : one.file if jsonencode(one.key) == jsonencode([${config}\n, ${workspace}\n])]`;
  const path = files.length > 1 ? `try(${matches}[0], ${hclString(missing)})` : hclString(files[0] ?? missing);
  return `data "${REMOTE_STATE}" ${hclString(name)} {\n  config = { path = ${path} }\n}\n`;
}

function writeOutputs(overlay: Overlay, instance: Instance): string {
  const stored = instance.attribute('outputs');
  const types = valueAt(stored, 'type', 1);
  const outputs = Object.entries(isObject(types) ? types : {}).map(([name, type]: [string, Json]) => {
    // Taken as it is spelled, so that large numbers keep every digit.
    const value = instance.rawJson(['attributes', 'outputs', 'value', name]) ?? 'null';
    return `${JSON.stringify(name)}:{"value":${value},"type":${JSON.stringify(type)}}`;
  });
  const text = `{"version":4,"terraform_version":"1.0.0","serial":1,"lineage":"stand-in","outputs":{${outputs}}}`;
  const file = join(overlay.base, 'remote-states', `${sha256(text)}.tfstate`);
  overlay.write(file, text);
  return file;
}
