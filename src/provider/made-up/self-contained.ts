// Providers that talk to no server. They need no settings, but must be configured: time gets its clock that way.
import type { MadeUp } from './made-up';

export const selfContained: MadeUp = {
  providers: ['hashicorp/random', 'hashicorp/tls', 'hashicorp/time', 'hashicorp/null', 'hashicorp/cloudinit'],
  set: {},
  pureDataSources: ['tls_public_key', 'null_data_source', 'cloudinit_config'],
  isRefreshPure: true,
  isShareable: true,
};
