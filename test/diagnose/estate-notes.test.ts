import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lockNotes } from '../../src/diagnose/estate-notes';
import { check, renderReport } from '../../src/index';
import { folder } from '../support/cli';
import { resourceOf, rootFiles, stateText } from '../support/states';

const role = (account) =>
  resourceOf('hashicorp/aws', 'aws_iam_role.app', [
    { attributes: { id: 'app', arn: `arn:aws:iam::11112222333${account}:role/app` } },
  ]);

test.each([
  ['the same object', 1, 'other', 2],
  ['another object with the same id', 2, 'other', 0],
  ['a copy of the state', 1, 'first', 0],
])('a second root with %s', async (_, account, lineage, notes) => {
  const top = folder({ a: stateText([role(1)], { lineage: 'first' }), b: stateText([role(account)], { lineage }) });
  const report = await check({ targets: [join(top, 'a'), join(top, 'b')] });
  const found = report.targets
    .flatMap(({ findings }) => findings)
    .filter(({ rule }) => rule === 'core/object-in-two-states');
  expect(found).toHaveLength(notes);
  expect(JSON.stringify(report)).not.toContain('11112222333');
});

test.each([
  [new Date(Date.now() - 5 * 3_600_000).toISOString(), 1],
  [new Date(Date.now() - 600_000).toISOString(), 0],
  ['0001-01-01T00:00:00Z', 0],
  [undefined, 0],
])('a lock is noted only once it is hours old (%#)', (created, notes) => {
  expect(lockNotes({ who: 'ci', created })).toHaveLength(notes);
});

test("a plan's notes are one line an attribute, and its possible replacements are listed singly", async () => {
  const [target] = (await check({ targets: [folder(rootFiles('.'))] })).targets;
  const notes = (rule, attribute, length) =>
    Array.from({ length }, (_, at) => ({
      ...target.findings[0],
      kind: 'plan',
      severity: 'info',
      rule,
      address: `a_b.c[${at}]`,
      path: [attribute],
    }));
  const findings = [
    ...notes('plan/update', 'region', 30),
    ...notes('plan/update', 'tags', 2),
    ...notes('plan/replace', 'sku', 12),
  ];
  for (const format of ['text', 'markdown']) {
    const text = await renderReport({ reportVersion: 1, targets: [{ ...target, findings }] }, format);
    expect([text.match(/plan\/update/g).length, text.match(/plan\/replace/g).length]).toEqual([2, 12]);
    expect(text).toContain('region: 30 instances');
  }
});
