import { HTTP_HOST, type MadeUp } from './made-up';

export const helm: MadeUp = {
  providers: ['hashicorp/helm'],
  set: { kubernetes: { host: `http://${HTTP_HOST}` } },
  remove: /^(registry|registries|repository_cache)$|_path$/,
  writesWith: { helm_release: 'dependency_update' },
};
