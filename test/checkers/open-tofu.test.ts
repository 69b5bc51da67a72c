import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check } from '../../src/commands/check';
import { folder } from '../support/cli';
import { lockFile } from '../support/states';

const [TERRAFORM, OPENTOFU] = ['registry.terraform.io', 'registry.opentofu.org'];

test.each([
  ['aws/iam-identity-region', TERRAFORM, undefined, true],
  ['aws/iam-identity-region', OPENTOFU, undefined, false],
  ['aws/iam-identity-region', TERRAFORM, OPENTOFU, false],
  ['aws/iam-identity-region', OPENTOFU, TERRAFORM, true],
  // Here it is the provider that refuses the identity.
  ['aws/null-identity', OPENTOFU, OPENTOFU, true],
])('%s, stored under %s and locked under %s, fires: %s', async (id, stored, locked, fires) => {
  const root = folder({
    'terraform.tfstate': readFileSync(`fixtures/${id}/broken.tfstate`, 'utf8').replaceAll(TERRAFORM, stored),
    ...(locked && { '.terraform.lock.hcl': lockFile({ 'hashicorp/aws': '6.1.0' }, locked) }),
  });
  const { targets } = await check({ targets: [root], providers: ['aws@6.1.0'], config: false });
  expect(targets[0].error).toBeUndefined();
  expect(targets[0].findings.some(({ rule }) => rule === id)).toBe(fires);
});
