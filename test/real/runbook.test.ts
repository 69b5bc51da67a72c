// The steps of a forecast, pasted into a shell as they are.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { offlineEnv, terraform } from '../support/binaries';
import { CLI, exec, folder, reportOf } from '../support/cli';

const EMPTY_FIELDS = 'country locality organization organizational_unit postal_code province serial_number'
  .split(' ')
  .map((name) => `${name} = ""`);

const certificate = (name, subject, more) => `
resource "tls_self_signed_cert" "${name}" {
  ${more}
  private_key_pem       = tls_private_key.ca.private_key_pem
  validity_period_hours = 8760
  allowed_uses          = ["cert_signing"]
  subject {
    ${['common_name = "ca"', ...subject].join('\n')}
  }
}`;

/** The usual patch of an empty subject suits one of these certificates, and would have the other replaced. */
const configuration = (version, more = '') => `
terraform {
  required_providers { tls = { source = "hashicorp/tls", version = "${version}" } }
}
resource "tls_private_key" "ca" { algorithm = "ECDSA" }
${certificate('plain', [], more)}
${certificate('spelled_out', EMPTY_FIELDS, more)}`;

test('the steps take tls 3 to 4, and no certificate is replaced', async () => {
  const cwd = folder({ 'main.tf': configuration('3.1.0', 'key_algorithm = "ECDSA"') });
  const root = { cwd, env: { ...offlineEnv('hashicorp/tls@3.1.0', 'hashicorp/tls@4.3.0'), TF_CLI_ARGS: '-no-color' } };
  await exec(terraform(), ['init'], root);
  await exec(terraform(), ['apply', '-auto-approve'], root);
  const { target } = await reportOf(['check', '--provider', 'tls@4.3.0', '--forecast'], root);
  expect(target.verdict).toBe('blocked');

  writeFileSync(join(cwd, 'main.tf'), configuration('4.3.0'));
  // These two options stand in for the answers at the prompts.
  const accepting = `tfdoctor() { "${process.execPath}" "${CLI}" "$@" $([ $1 = fix ] && echo --yes --unsafe); }`;
  const said = [];
  for (const { command } of target.steps)
    said.push((await exec('sh', ['-c', `${accepting}; ${command}`], root)).stdout);
  expect(said.at(-1), said.join('\n')).toMatch(/Plan: 0 to add, \d to change, 0 to destroy/);
});
