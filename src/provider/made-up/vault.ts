import { HTTP_HOST, type MadeUp } from './made-up';

const VERSION = '1.21.0';

export const vault: MadeUp = {
  providers: ['hashicorp/vault'],
  set: {
    address: `http://${HTTP_HOST}`,
    token: 'made-up',
    skip_child_token: true,
    skip_get_vault_version: true,
    vault_version_override: VERSION,
    max_retries: 0,
  },
  remove: /^(auth_login|ca_cert_)|^(client_auth|headers|tls_server_name)$/,
  defaults: { namespace: { variables: ['VAULT_NAMESPACE'] } },
  env: { VAULT_ADDR: `http://${HTTP_HOST}`, VAULT_TOKEN: 'made-up' },
  replies: [
    { url: /^\/v1\/auth\/token\/lookup-self/, body: { data: { id: 'made-up', policies: ['root'], ttl: 0 } } },
    { url: /^\/v1\/auth\/token\/create/, body: { auth: { client_token: 'made-up', policies: ['root'] } } },
    { url: /^\/v1\/sys\/seal-status/, body: { version: VERSION } },
  ],
  pureDataSources: ['vault_policy_document'],
  isShareable: true,
};
