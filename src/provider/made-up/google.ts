import type { MadeUp } from './made-up';

export const google: MadeUp = {
  providers: ['hashicorp/google', 'hashicorp/google-beta'],
  set: { access_token: 'made-up' },
  remove: /^(credentials|external_credentials|universe_domain)$|^impersonate_|_custom_endpoint$/,
  defaults: {
    project: {
      variables: ['GOOGLE_PROJECT', 'GOOGLE_CLOUD_PROJECT', 'GCLOUD_PROJECT', 'CLOUDSDK_CORE_PROJECT'],
      value: 'made-up',
    },
    region: { variables: ['GOOGLE_REGION', 'GCLOUD_REGION', 'CLOUDSDK_COMPUTE_REGION'] },
    zone: { variables: ['GOOGLE_ZONE', 'GCLOUD_ZONE', 'CLOUDSDK_COMPUTE_ZONE'] },
  },
  env: { GOOGLE_OAUTH_ACCESS_TOKEN: 'made-up' },
  pureDataSources: ['google_iam_policy'],
};
