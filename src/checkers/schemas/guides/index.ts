// Only the build reads these: scripts/build/schema-tables.ts joins them with the samples.
import { azurerm } from './azurerm';
import { cloudflare } from './cloudflare';
import { google } from './google';
import { fileIn, type Guide } from './guide';

const awsGuide = (major: number): string =>
  fileIn('hashicorp/terraform-provider-aws')('main', `website/docs/guides/version-${major}-upgrade.html.markdown`);

const aws: Guide = {
  removals: [
    { release: '5.0.0', link: awsGuide(5) },
    { release: '6.0.0', link: awsGuide(6) },
  ],
};

const helm: Guide = {
  removals: [{ release: '2.0.0', link: fileIn('hashicorp/terraform-provider-helm')('v2.0.0', 'CHANGELOG.md') }],
};

const kubernetesFile = fileIn('hashicorp/terraform-provider-kubernetes');

const kubernetes: Guide = {
  removals: [{ release: '3.0.0', link: kubernetesFile('v3.0.0', 'docs/guides/v3-upgrade-guide.md') }],
};

const vault: Guide = {
  removals: [{ release: '5.9.0', link: fileIn('hashicorp/terraform-provider-vault')('v5.11.0', 'CHANGELOG.md') }],
  successors: {
    pki_secret_backend_acme_account: 'pki_external_ca_secret_backend_acme_account',
    pki_secret_backend_external_ca_order: 'pki_external_ca_secret_backend_order',
    pki_secret_backend_external_ca_order_certificate: 'pki_external_ca_secret_backend_order_certificate',
    pki_secret_backend_external_ca_order_challenge_fulfilled:
      'pki_external_ca_secret_backend_order_challenge_fulfilled',
    pki_secret_backend_external_ca_role: 'pki_external_ca_secret_backend_role',
  },
};

const NOTHING_REMOVED: Guide = { removals: [] };

export const GUIDES: Readonly<Record<string, Guide>> = {
  aws,
  azurerm,
  cloudflare,
  google,
  helm,
  kubernetes,
  random: NOTHING_REMOVED,
  tls: NOTHING_REMOVED,
  vault,
};
