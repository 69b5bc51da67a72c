import { join } from 'node:path';
import { Catalogue } from '../../src/checkers/catalogue';
import { diagnose } from '../../src/diagnose/diagnose';
import { parseChoice } from '../../src/evidence/provider-versions';
import { planRepair } from '../../src/repair/repair';
import { gatherEvidence, readSharedEvidence } from '../../src/roots/evidence';
import { parseState } from '../../src/state/parse';
import { folder } from '../support/cli';

const catalogue = await Catalogue.open();

/** A managed resource with one instance. `address` is `TYPE.NAME`. */
export function resource(source, address, attributes, fields = {}) {
  const [type, name] = address.split('.');
  const provider = `provider["${source.split('/').length > 2 ? source : `registry.terraform.io/${source}`}"]`;
  return { mode: 'managed', type, name, provider, instances: [{ schema_version: 0, attributes, ...fields }] };
}

/** One entry of a plan's `resource_changes`. */
export function change(source, address, details) {
  const [type, name] = address.split('.');
  return { address, mode: 'managed', type, name, provider_name: `registry.terraform.io/${source}`, change: details };
}

/** The findings on a state of these resources, and its resources after every patch, if there was one. */
export async function examine(resources, { provider, changes, inventories = [], locked, terraformVersion } = {}) {
  const texts = inventories.map((content) => (typeof content === 'string' ? content : JSON.stringify(content)));
  const lockFile = Object.entries(locked ?? {}).map(([name, at]) => `provider "${name}" {\n  version = "${at}"\n}\n`);
  const root = folder({
    'plan.json': JSON.stringify({ format_version: '1.2', resource_changes: changes }),
    ...Object.fromEntries(texts.map((text, index) => [`inventory-${index}`, text])),
    ...(locked && { '.terraform.lock.hcl': lockFile.join('') }),
  });
  const shared = readSharedEvidence({
    plan: changes && join(root, 'plan.json'),
    inventories: texts.map((_, index) => join(root, `inventory-${index}`)),
    terraformVersion,
  });
  const setting = {
    catalogue,
    choices: provider ? [parseChoice(provider)] : [],
    ...(await gatherEvidence(root, shared)),
  };
  const state = { version: 4, terraform_version: '0.12.0', serial: 1, lineage: 'made-up', resources };
  const before = await diagnose(parseState(Buffer.from(JSON.stringify(state, null, 2)), 'state'), setting);
  const { bytes } = await planRepair(before, {
    examine: (patched) => diagnose(patched, setting),
    decide: () => true,
    keepPreviews: false,
  });
  return {
    findings: before.findings.map(({ finding }) => finding),
    repaired: bytes && JSON.parse(bytes.toString()).resources,
  };
}
