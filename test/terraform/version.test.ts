import { expect, test } from 'vitest';
import { parseLockFile } from '../../src/evidence/lock-file';
import { compareVersions, parseVersion, satisfies } from '../../src/terraform/version';

test('prereleases come before their release, and rc10 after rc9', () => {
  const ordered = ['2.9.13', '3.0.1-rc1', '3.0.1-rc9', '3.0.1-rc10', '3.0.1', '3.0.10'];
  expect(
    ordered
      .toReversed()
      .map(parseVersion)
      .sort(compareVersions)
      .map(({ text }) => text),
  ).toEqual(ordered);
});

test.each([
  ['1.9.0', '~> 1.2', true],
  ['1.3.0', '~> 1.2.0', false],
  ['2.0.0', '~> 1', false],
  ['1.2.9', '1.2', false],
  ['2.0.0', '>= 1.0, != 2.0.0', false],
  ['2.1.0-beta1', '>= 2.1.0-beta1', false],
  ['2.1.0-beta1', '2.1.0-beta1', true],
  ['1.2.0', '^1.2', undefined],
])('%s against "%s" is %s, as in Terraform', (version, constraint, verdict) => {
  expect(satisfies(parseVersion(version), constraint)).toBe(verdict);
});

test('a lock file gives the line of each version, and comments give nothing', () => {
  const text =
    '# provider "a/b" {\nprovider "registry.opentofu.org/a/b" {\n  # version = "1.0.0"\n  version = "2.0.0-rc1"\n  hashes = ["h1:a//b"]\n}\n';
  expect(parseLockFile(text, 'lock')).toMatchObject([
    { version: { text: '2.0.0-rc1' }, hashes: ['h1:a//b'], location: { line: 4 } },
  ]);
});

test.each([
  ['provider "a/b" {\n<<<<<<< HEAD\n', 'lock:2: a merge conflict'],
  ['provider "a/b" {\n  version = "~> 1"\n}\n', 'lock:2: this is not an exact version'],
  ['\nprovider "a/b" {\n  version = "1.0.0"\n', 'lock:2: this is not a complete provider block'],
])('a damaged lock file is refused', (text, complaint) => {
  expect(() => parseLockFile(text, 'lock')).toThrow(complaint);
});
