import { expect, test } from 'vitest';
import { distinctEarlier } from '../../src/store/azurerm/blob-state';

// Azurite keeps snapshots but no versions, so this listing is made by hand.
test('the versions that locking and unlocking make are not earlier states', () => {
  const item = (text, ids) => ({ ...ids, properties: { contentMD5: Buffer.from(text), contentLength: text.length } });
  const versions = ['', 'a', 'a', 'b', 'b', 'c'].map((text, day) => item(text, { versionId: `2026-01-1${day}` }));
  const current = item('c', { versionId: '2026-01-20', isCurrentVersion: true });
  const earlier = distinctEarlier([item('z', { snapshot: '2026-01-01' }), ...versions, current]);
  expect(earlier.map(({ snapshot, versionId }) => snapshot ?? versionId)).toEqual([
    '2026-01-14',
    '2026-01-12',
    '2026-01-01',
  ]);
});
