import { HTTP_HOST, type MadeUp } from './made-up';

export const kubernetes: MadeUp = {
  providers: ['hashicorp/kubernetes'],
  set: { host: `http://${HTTP_HOST}` },
  remove: /^(config_|client_|cluster_|tls_)|^(exec|token|username|password|proxy_url|insecure)$/,
  networkTypes: ['kubernetes_manifest'],
};
