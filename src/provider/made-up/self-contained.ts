// Providers that talk to no server, and so need no settings.
import type { MadeUp } from './made-up';

export const selfContained: MadeUp = {
  providers: ['hashicorp/random', 'hashicorp/tls', 'hashicorp/time', 'hashicorp/null', 'hashicorp/cloudinit'],
  pureDataSources: ['tls_public_key', 'null_data_source', 'cloudinit_config'],
  isRefreshPure: true,
  isShareable: true,
};
