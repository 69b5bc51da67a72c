import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { edit, restore } from '../../src/index';
import { localRoot, widget } from '../support/widgets';

const set = ({ target }, name, n) => edit({ target, address: `acme_widget.${name}`, changes: [{ set: 'n', json: n }] });

async function valueAfterDamage(root) {
  writeFileSync(root.file, '{"version": 4, "ser');
  await restore({ ...root, force: true });
  return root.instance().attributes.n;
}

test('the recovery of a damaged state does not put an undone repair back', async () => {
  const root = localRoot([widget('a', { n: 0 })]);
  await set(root, 'a', '1');
  await restore(root);
  expect(await valueAfterDamage(root)).toBe(0);
});

test('it keeps a repair whose undoing was undone', async () => {
  const root = localRoot([widget('a', { n: 0 })]);
  await set(root, 'a', '1');
  await restore({ ...root, backup: (await restore(root)).replaced });
  expect(await valueAfterDamage(root)).toBe(1);
});

test('it keeps the rest of the state after a restore of one address', async () => {
  const root = localRoot([widget('a', { n: 0 }), widget('b', { n: 0 })]);
  const { backup } = await set(root, 'b', '1');
  await set(root, 'a', '1');
  await restore({ ...root, backup, address: 'acme_widget.b', force: true });
  expect(await valueAfterDamage(root)).toBe(1);
});
