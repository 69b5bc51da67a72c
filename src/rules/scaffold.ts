import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, DoctorError } from '../support/errors';
import type { Json } from '../support/json';

/** Writes a rule and fixtures that pass the tester as they are. Returns their paths. */
export function scaffoldRule(id: string, rulesFolder: string, fixturesFolder: string): string[] {
  const type = /^([a-z0-9-]+)\/[a-z0-9-]+$/.exec(id)?.[1];
  if (!type)
    throw new DoctorError(`"${id}" is not a rule id. Write PROVIDER/SLUG in lower case, such as acme/null-size.`);
  const fixture = (name: string): string => join(fixturesFolder, id, `${name}.tfstate`);
  const files = {
    [join(rulesFolder, `${id}.yaml`)]: ruleText(id, type),
    [fixture('broken')]: stateText(type, 1, null),
    [fixture('repaired')]: stateText(type, 2, 0),
    [fixture('look-alike')]: stateText(type, 1, 3),
  };
  const taken = Object.keys(files).find((file) => existsSync(file));
  if (taken) throw new DoctorError(`${taken} already exists.`);
  for (const [file, text] of Object.entries(files)) {
    attempt(`write ${file}`, () => {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    });
  }
  return Object.keys(files);
}

const ruleText = (id: string, type: string): string => `id: ${id}
title: A widget without a size
provider: hashicorp/${type}
types: [${type}_widget]
versions:
  - { introduced: 2.0.0, fixed: 2.1.0 }
effect: panic
when:
  - { attribute: size, is: [absent, null] }
message: The upgrader takes size for a number, and it is null.
advice: To stay on an affected version, set size in the state.
patch:
  safety: unsafe
  summary: set size to 0
  risk: The next plan may show a change of size.
  edits:
    - { set: size, value: 0 }
evidence:
  basis: reported
  note: Say what was seen, and with which versions.
`;

function stateText(type: string, serial: number, size: Json): string {
  const instances = [{ schema_version: 0, attributes: { id: 'example', size } }];
  const provider = `provider["registry.terraform.io/hashicorp/${type}"]`;
  const resources = [{ mode: 'managed', type: `${type}_widget`, name: 'example', provider, instances }];
  return `${JSON.stringify({ version: 4, serial, lineage: 'fixture', resources }, null, 2)}\n`;
}
