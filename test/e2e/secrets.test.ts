// Plants a secret in every fixture's state, plan and inventory, and looks for it in every output.
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Catalogue } from '../../src/checkers/catalogue';
import { DoctorError, explain, planFixes, renderReport } from '../../src/index';
import { FORMATS } from '../../src/report/formats';
import { folder } from '../support/cli';
import { holds } from '../support/properties';
import { CANARY, KUBECTL, secret, stateText } from '../support/states';

const rules = await (await Catalogue.open()).all();
const VALUE_FIELDS = ['attributes', 'attributes_flat', 'identity', 'outputs', 'before', 'after'];
/** Rules vouch for these: the names of pools, clusters and Kubernetes objects. */
const HARMLESS = ['name', 'label', 'cluster_name'];

/** Adds the secret to some of the stored strings, so that many faults stay faults. */
function plant(value, choose, isValue) {
  if (typeof value === 'string')
    return isValue && choose() ? value + (value.endsWith('\n') ? `# ${CANARY}\n` : CANARY) : value;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((inner) => plant(inner, choose, isValue));
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [
      key,
      HARMLESS.includes(key) ? inner : plant(inner, choose, isValue || VALUE_FIELDS.includes(key)),
    ]),
  );
}

/** With `isDamaged`, a refusal of the input is an output too. Otherwise the state must have been examined. */
async function outputsOf(options, isDamaged = false) {
  const plan = await planFixes({ ...options, dryRun: true, unsafe: true }).catch((error) => {
    if (isDamaged && error instanceof DoctorError) return error;
    throw error;
  });
  if (plan instanceof Error) return plan.message;
  plan.discard();
  const errors = [...(plan.report.errors ?? []), ...plan.report.targets.flatMap(({ error }) => error ?? [])];
  expect(errors.filter((error) => !isDamaged || error.includes('internal error'))).toEqual([]);
  return (await Promise.all(Object.keys(FORMATS).map((format) => renderReport(plan.report, format)))).join('\n');
}

test.each(rules.map((rule) => [rule.id, rule]))('%s shows no stored value', (id, rule) => {
  const root = folder();
  cpSync(join('fixtures', id), root, { recursive: true });
  const given = existsSync(join(root, 'case.json')) ? JSON.parse(readFileSync(join(root, 'case.json'), 'utf8')) : {};
  const version = given.version ?? rule.versions?.[0]?.introduced ?? rule.versions?.[0]?.last ?? '0.0.1';
  const originals = ['broken.tfstate', given.plan, given.inventory]
    .filter(Boolean)
    .map((name) => [name, readFileSync(join(root, name), 'utf8').replace(/^\ufeff/, '')]);
  return holds(
    fc.asyncProperty(fc.infiniteStream(fc.boolean()), async (choices) => {
      for (const [name, text] of originals) {
        writeFileSync(
          join(root, name),
          JSON.stringify(plant(JSON.parse(text), () => choices.next().value, name === given.inventory)),
        );
      }
      const output = await outputsOf({
        targets: [join(root, 'broken.tfstate')],
        root: join(root, given.root ?? '.'),
        providers: rule.providers.slice(0, 1).map((source) => `${given.provider ?? source}@${version}`),
        plan: given.plan && join(root, given.plan),
        inventories: given.inventory && [join(root, given.inventory)],
      });
      expect(output).not.toContain(CANARY);
    }),
    6,
  );
});

test.each(['state', 'plan', 'inventory'])('a damaged %s is refused without quoting it', (kind) => {
  const whole = stateText([secret()]);
  return holds(
    fc.asyncProperty(fc.nat(whole.length), fc.constantFrom('"', '\n', '{', ']', ''), async (at, damage) => {
      const root = folder({
        state: whole,
        [kind]: whole.slice(0, at) + damage + CANARY + whole.slice(at).replace(/\}\n$/, ''),
      });
      const evidence = { plan: { plan: join(root, kind) }, inventory: { inventories: [join(root, kind)] } }[kind];
      expect(
        await outputsOf({ targets: [join(root, 'state')], providers: [KUBECTL[1]], ...evidence }, true),
      ).not.toContain(CANARY);
    }),
    60,
  );
});

test('a log is explained without quoting it', () => {
  const places = [
    'panic: cannot use X',
    'Error: X',
    'Error: Invalid value\n\n  with a_b.c,\n  on main.tf line 1:\n  1: password = "X"\n\nX',
    'goroutine 1 [running]:\nmain.f("X")\n\tf.go:1',
    'TF_VAR_password=X',
  ];
  return holds(
    fc.asyncProperty(fc.shuffledSubarray(places), async (parts) => {
      expect(JSON.stringify(await explain({ log: parts.join('\n\n').replaceAll('X', CANARY) }))).not.toContain(CANARY);
    }),
    40,
  );
});
