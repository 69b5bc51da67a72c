import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { validateRule } from '../../generated/rule.mjs';
import { attempt } from '../../support/errors';
import type { Path } from '../../support/json';
import { readYamlFile } from '../../support/yaml-file';
import { compareTo, parseVersion, type Version } from '../../terraform/version';
import { type Condition, OPERATIONS, type RuleDocument, type ValueTests } from './document';
import { linearPatterns } from './patterns';

type Refuse = (path: Path, problem: string) => never;

const TESTS = ['is', 'isNot', 'equals', 'matches', 'notMatches', 'longerThan', 'differsFrom'];

/** Every rule under `folder`, checked. A faulty one is refused with its file and line. */
export function readRuleFolder(folder: string): { file: string; document: RuleDocument }[] {
  return attempt(`read the rules in ${folder}`, () => readdirSync(folder, { recursive: true, encoding: 'utf8' }))
    .filter((name) => /\.ya?ml$/.test(name) && !/(^|[\\/])(fixtures[\\/]|\.)/.test(name))
    .sort()
    .map((name) => {
      const file = join(folder, name);
      const { data, refuse } = readYamlFile<RuleDocument>(file, validateRule);
      checkMeaning(data, refuse);
      return { file, document: data };
    });
}

/** Makes the checks that the JSON schema cannot express. */
function checkMeaning({ versions = [], when = [], patch, evidence }: RuleDocument, refuse: Refuse): void {
  for (const [index, { introduced = '0.0.0', fixed, through, last }] of versions.entries()) {
    const first = parseVersion(introduced) as Version;
    const [end, second] = [fixed, through, last].filter(Boolean);
    if (second) refuse(['versions', index], 'takes only one of "fixed", "through" and "last"');
    if ((fixed && compareTo(first, fixed) >= 0) || (end && compareTo(first, end) > 0)) {
      refuse(['versions', index], 'ends before it begins');
    }
  }
  checkConditions(when, ['when'], refuse);
  if (!patch) return;
  checkConditions(patch.when ?? [], ['patch', 'when'], refuse);
  if (patch.safety === 'safe' && evidence.basis === 'reported') {
    refuse(['patch', 'safety'], 'cannot be "safe" while the rule rests on a report alone');
  }
  for (const [index, edit] of patch.edits.entries()) {
    const path = ['patch', 'edits', index];
    if (OPERATIONS.filter((name) => name in edit).length !== 1) refuse(path, `needs one of ${OPERATIONS.join(', ')}`);
    if (edit.set && 'value' in edit === 'template' in edit) refuse(path, 'needs either "value" or "template"');
    if (edit.dropInstance && patch.safety === 'safe') refuse(path, 'forgets an object, so the patch cannot be "safe"');
    checkPattern(edit.pattern, [...path, 'pattern'], refuse);
    checkTests(edit.if ?? {}, [...path, 'if'], refuse);
  }
}

function checkConditions(conditions: Condition[], parent: Path, refuse: Refuse): void {
  for (const [index, condition] of conditions.entries()) checkCondition(condition, [...parent, index], refuse);
}

function checkCondition(condition: Condition, path: Path, refuse: Refuse): void {
  const subjects = Number('attribute' in condition) + Number('field' in condition);
  if (subjects !== Number(TESTS.some((name) => name in condition))) {
    refuse(path, `needs one "attribute" or "field" together with a test: ${TESTS.join(', ')}`);
  }
  checkTests(condition, path, refuse);
  checkConditions(condition.all ?? [], [...path, 'all'], refuse);
  checkConditions(condition.any ?? [], [...path, 'any'], refuse);
  if (condition.not) checkCondition(condition.not, [...path, 'not'], refuse);
}

function checkTests(tests: ValueTests, path: Path, refuse: Refuse): void {
  for (const name of ['matches', 'notMatches'] as const) checkPattern(tests[name], [...path, name], refuse);
}

function checkPattern(source: string | undefined, path: Path, refuse: Refuse): void {
  try {
    if (source !== undefined) linearPatterns(source);
  } catch (error) {
    refuse(path, `is not an RE2 pattern (${(error as Error).message})`);
  }
}
