// The parsers that we wrote ourselves, each with the code that uses its result.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Catalogue } from '../../src/checkers/catalogue';
import { findBadStringData } from '../../src/checkers/kubectl/string-data';
import { diagnose, type ExaminationContext } from '../../src/diagnose/diagnose';
import { backendOf } from '../../src/evidence/configuration/backend';
import { NO_CONFIGURATION } from '../../src/evidence/configuration/files';
import { load } from '../../src/evidence/configuration/load';
import { readInventory } from '../../src/evidence/inventory';
import { parseLockFile } from '../../src/evidence/lock-file';
import { readPlan } from '../../src/evidence/plan';
import { parseChoice } from '../../src/evidence/provider-versions';
import { cleanLog } from '../../src/explain/clean-log';
import { factsOf } from '../../src/explain/log-facts';
import { planRepair } from '../../src/repair/repair';
import { JsonScanner, JsonSyntaxError } from '../../src/state/json-scanner';
import type { State } from '../../src/state/model';
import { parseState } from '../../src/state/parse';
import { DoctorError } from '../../src/support/errors';
import { parseJson } from '../../src/support/json';
import { decodeText } from '../../src/support/text';
import { parseProviderConfig } from '../../src/terraform/provider-address';
import { satisfies } from '../../src/terraform/version';

interface Target {
  seeds(): string[];
  run(input: Buffer): unknown;
}

const fixtures = (pattern: RegExp): string[] =>
  readdirSync('fixtures', { recursive: true, encoding: 'utf8' })
    .filter((name) => pattern.test(name))
    .map((name) => readFileSync(join('fixtures', name), 'utf8'));

const scratch = mkdtempSync(join(tmpdir(), 'tfdoctor-fuzz-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

function asFile(input: Buffer): string {
  writeFileSync(join(scratch, 'input'), input);
  return join(scratch, 'input');
}

const catalogue = Catalogue.open();
const NO_EVIDENCE = {
  lockFile: undefined,
  plan: undefined,
  inventories: [],
  configuration: undefined,
  terraformVersion: undefined,
  erroredState: undefined,
};
let turn = 0;

/** Each provider is judged at a version that one of its rules names, so that the patches are tried too. */
async function examineAndRepair(state: State, evidence: Partial<ExaminationContext['evidence']> = {}): Promise<void> {
  const rules = await catalogue;
  const choices = [];
  for (const provider of new Set(state.resources.flatMap((resource) => resource.provider ?? []))) {
    const versions = (await rules.forProvider(provider)).flatMap((rule) => rule.versions?.[0]?.introduced ?? []);
    if (versions.length > 0) choices.push(parseChoice(`${provider.type}@${versions[turn++ % versions.length]}`));
  }
  const setting = {
    root: '.',
    catalogue: rules,
    choices,
    files: NO_CONFIGURATION,
    evidence: { ...NO_EVIDENCE, ...evidence },
  };
  const steps = { examine: (patched: State) => diagnose(patched, setting), decide: () => true, keepPreviews: true };
  const { bytes } = await planRepair(await steps.examine(state), steps);
  if (bytes && parseJson(decodeText(bytes)) === undefined) throw new Error('a patch gave invalid JSON');
}

let statesOfEvidence: State[] | undefined;

function withEvidence(evidence: Partial<ExaminationContext['evidence']>): Promise<void> {
  statesOfEvidence ??= fixtures(/^(civo|tanzu|kustomization).*broken/).map((text) => parseState(Buffer.from(text), ''));
  return examineAndRepair(statesOfEvidence[turn++ % statesOfEvidence.length] as State, evidence);
}

function scan(input: Buffer): void {
  const isValid = parseJson(input.toString('latin1')) !== undefined;
  try {
    const json = new JsonScanner(input);
    json.skipValue();
    json.expectEnd();
  } catch (error) {
    if (error instanceof JsonSyntaxError && !isValid) throw new DoctorError();
    throw error;
  }
  if (!isValid) throw new Error('JSON.parse refuses what the scanner accepts');
}

async function configure(input: Buffer): Promise<void> {
  const sources = [{ file: 'main.tf', isJson: input[0] === 0x7b, isOverride: false, text: decodeText(input) }];
  const { resources } = await load(scratch, (folder) => (folder === scratch ? sources : []));
  for (const resource of resources) resource.argument('manifest');
  await backendOf(scratch, sources);
}

const HCL = [
  'terraform {\n  backend "s3" {\n    key = "a/${var.b}"\n  }\n  required_providers {\n    k = { source = "a/b", version = "~> 1.2" }\n  }\n}\nvariable "b" {\n  default = "c"\n}\n',
  'locals {\n  a = [1, "b", { c = null }]\n}\nresource "kubernetes_manifest" "a" {\n  manifest = { kind = "Pod", "spec" = local.a, b = "x${1}" }\n}\n',
  'resource "kubernetes_manifest" "a" {\n  manifest = yamldecode(<<-E\n    kind: &k Pod\n    spec: [{a: ${var.b}}, *k]\n  E\n  )\n}\nmodule "m" {\n  source = "./m"\n}\n',
  '{"resource": {"kubernetes_manifest": {"a": {"manifest": "${jsondecode(\\"[1]\\")}"}}}, "terraform": [{"backend": {"http": {"address": "a"}}}]}',
];

export const TARGETS: Record<string, Target> = {
  'JSON scanner': { seeds: () => fixtures(/\.(json|tfstate)$/), run: scan },
  'state, with rules and patches': {
    seeds: () => fixtures(/broken\.tfstate$/),
    run: (input) => examineAndRepair(parseState(input, '')),
  },
  plan: { seeds: () => fixtures(/plan\.json$/), run: (input) => withEvidence({ plan: readPlan(asFile(input)) }) },
  inventory: {
    seeds: () => [...fixtures(/inventory/), 'cluster: harbor\n- batch\n"gpu", # a note\n'],
    run: (input) => withEvidence({ inventories: [readInventory(asFile(input))] }),
  },
  'lock file': { seeds: () => fixtures(/lock\.hcl$/), run: (input) => parseLockFile(decodeText(input), '') },
  'addresses and versions': {
    seeds: () => [
      'module.a["b\\u00e9\\U0001F642"].module.c[0].provider["h.test/a/b"].d["e"]',
      'provider.aws.b',
      '>= 1.2, != 2.0.0-rc1, ~> 1',
      'a/b@1.2.3-rc1',
    ],
    run: (input) => [
      parseProviderConfig(String(input), true),
      satisfies(parseChoice('a@1.2.3').version, String(input)),
      parseChoice(String(input)),
    ],
  },
  'Secret manifest': {
    seeds: () => [
      'apiVersion: v1\nkind: Secret\nstringData: null\n',
      '%YAML 1.1\n---\nx: &a {kind: Secret, "stringData": !!null ~}\n<<: [*a]\napiVersion: "v1"\nstringData:\n---\n',
    ],
    run: (input) => findBadStringData(String(input)),
  },
  configuration: { seeds: () => HCL, run: configure },
  log: {
    seeds: () => [
      '2027-01-02T10:11:12Z \x1b[31m│\x1b[0m Error: Request cancelled\n│\n│   with module.a["b"].c_d.e[0],\n{"@level":"error","@message":"Error: a"}\n',
      'Stack trace from the terraform-provider-a_v1.0.0 plugin:\n\npanic: interface conversion: interface {} is nil, not string\n\ngoroutine 9 [running]:\na.test/b.(*C).d({0x0})\n\tb/c.go:1 +0x1\n',
    ],
    run: (input) => factsOf(cleanLog(decodeText(input))),
  },
};
