// One tester for every rule, built in or the user's. docs/writing-rules.md describes the fixtures.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Catalogue } from '../checkers/catalogue';
import { diagnose, type Examination, type ExaminationContext } from '../diagnose/diagnose';
import type { Finding } from '../diagnose/report';
import { parseChoice } from '../evidence/provider-versions';
import { planRepair } from '../repair/repair';
import { gatherEvidence, readSharedEvidence } from '../roots/evidence';
import { firstAffected } from '../rules/ranges';
import type { Rule } from '../rules/rule';
import { parseState } from '../state/parse';
import { DoctorError } from '../support/errors';
import { parseJson } from '../support/json';
import { readBytes, readText } from '../support/text';

/** `case.json`: what to judge the fixtures with. Paths are relative to their folder. */
interface Case {
  readonly version?: string;
  readonly provider?: string;
  readonly plan?: string;
  readonly inventory?: string;
  /** A directory with a lock file or a configuration. Default: the fixtures' own. */
  readonly root?: string;
  /** What differs for the look-alike. */
  readonly lookAlike?: Case;
}

export interface Outcome {
  readonly problems: readonly string[];
  /** The broken fixture after the rule's patch. */
  readonly repaired?: Buffer;
}

export async function testRule(rule: Rule, folder: string, catalogue: Catalogue): Promise<Outcome> {
  const at = (name: string): string => join(folder, name);
  const lookAlikes = existsSync(folder)
    ? readdirSync(folder).filter((name) => /^look-alike.*\.tfstate$/.test(name))
    : [];
  if (lookAlikes.length === 0 || !existsSync(at('broken.tfstate'))) {
    return { problems: [`${folder} needs a broken.tfstate and a look-alike.tfstate`] };
  }
  const given = (existsSync(at('case.json')) ? parseJson(readText(at('case.json'))) : {}) as Case | undefined;
  if (!given) throw new DoctorError(`${at('case.json')} is not valid JSON`);
  const examine = async (name: string, changes?: Case): Promise<Examination> =>
    diagnose(
      parseState(readBytes(at(name)), at(name)),
      await contextFor(rule, folder, catalogue, { ...given, ...changes }),
    );
  const fires = ({ findings }: Examination): boolean =>
    findings.some(({ finding }) => finding.rule === rule.id && (finding.severity !== 'info' || isOnlyANote));

  const problems: string[] = [];
  const broken = await examine('broken.tfstate');
  const own = broken.findings.filter(({ finding }) => finding.rule === rule.id);
  const isOnlyANote = own.every(({ draft }) => draft.certainty === 'possible');
  if (!fires(broken)) return { problems: ['broken.tfstate does not trigger the rule at the version tested'] };
  for (const name of lookAlikes)
    if (fires(await examine(name, given.lookAlike))) problems.push(`${name} triggers the rule`);
  const fixed = own[0]?.ranges[0]?.fixed;
  if (fixed && fires(await examine('broken.tfstate', { version: fixed })))
    problems.push(`the rule still fires at ${fixed}`);

  const context = await contextFor(rule, folder, catalogue, given);
  const { bytes, after } = await planRepair(broken, {
    examine: (state) => diagnose(state, context),
    decide: (finding: Finding, preview) => finding.rule === rule.id && preview().length > 0,
    keepPreviews: false,
  });
  const expected = existsSync(at('repaired.tfstate')) ? readBytes(at('repaired.tfstate')) : undefined;
  if (bytes && !expected) problems.push('the rule patches, but there is no repaired.tfstate');
  else if (expected && !bytes) problems.push('there is a repaired.tfstate, but the rule offers no patch');
  else if (bytes && !expected?.equals(bytes)) problems.push('the patch does not give the bytes of repaired.tfstate');
  if (bytes && fires(after)) problems.push('the rule still fires after its patch');
  return { problems, repaired: bytes };
}

async function contextFor(rule: Rule, folder: string, catalogue: Catalogue, given: Case): Promise<ExaminationContext> {
  const [range] = rule.versions ?? [];
  const version = given.version ?? (range && firstAffected(range));
  const provider = given.provider ?? range?.provider ?? rule.providers[0];
  const shared = readSharedEvidence({
    plan: given.plan && join(folder, given.plan),
    inventories: given.inventory ? [join(folder, given.inventory)] : [],
    terraformVersion: provider ? undefined : version,
  });
  const choices = provider ? [parseChoice(`${provider}@${version ?? '0.0.1'}`)] : [];
  return { catalogue, choices, ...(await gatherEvidence(join(folder, given.root ?? '.'), shared)) };
}
