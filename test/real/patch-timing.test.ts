// What the old version does to a patch, on states that it really wrote.
import { expect, test } from 'vitest';
import { reportOf } from '../support/cli';
import { providerRoot } from '../support/provider-root';

const AUTHORITY = `
resource "tls_private_key" "ca" {
  algorithm = "ECDSA"
}
resource "tls_self_signed_cert" "ca" {
  key_algorithm         = "ECDSA"
  private_key_pem       = tls_private_key.ca.private_key_pem
  is_ca_certificate     = true
  allowed_uses          = ["cert_signing"]
  validity_period_hours = 87600
  subject {
    common_name = "ca.example.test"
  }
}
resource "tls_cert_request" "web" {
  key_algorithm   = "ECDSA"
  private_key_pem = tls_private_key.ca.private_key_pem
  subject {
    common_name = "web.example.test"
  }
}
resource "tls_locally_signed_cert" "web" {
  cert_request_pem      = tls_cert_request.web.cert_request_pem
  ca_key_algorithm      = "ECDSA"
  ca_private_key_pem    = tls_private_key.ca.private_key_pem
  ca_cert_pem           = tls_self_signed_cert.ca.cert_pem
  allowed_uses          = ["server_auth"]
  validity_period_hours = 87600
}
`;

const rulesOf = (findings) => [...new Set(findings.map(({ rule }) => rule))].sort();

test('tls 3.1.0 undoes exactly the patches that are timed after the bump', async () => {
  const { cwd, run } = await providerRoot('hashicorp/tls', '3.1.0', { 'main.tf': AUTHORITY });
  const findings = async (...args) => (await reportOf([...args, cwd, '--provider', 'tls@4.3.0'])).findings;
  expect((await run('apply', '-auto-approve')).code).toBe(0);
  const patchable = (await findings('check')).filter(({ fix }) => fix);
  expect(rulesOf(patchable)).toHaveLength(3);

  await findings('fix', '--yes');
  expect((await run('show', '-json')).code).toBe(0);
  expect(await findings('fix', '--yes', '--unsafe')).toEqual([]);
  expect((await run('show', '-json')).output).toContain('unsupported attribute "set_authority_key_id"');

  expect((await run('apply', '-auto-approve')).output).toContain('0 added, 0 changed, 0 destroyed');
  expect(rulesOf(await findings('check'))).toEqual(rulesOf(patchable.filter(({ fix }) => fix.when === 'after')));
});
