import type { MadeUp } from './made-up';

export const aws: MadeUp = {
  providers: ['hashicorp/aws'],
  set: {
    access_key: 'made-up',
    secret_key: 'made-up',
    skip_credentials_validation: true,
    skip_requesting_account_id: true,
    skip_metadata_api_check: true,
    skip_region_validation: true,
    skip_get_ec2_platforms: true,
    max_retries: 1,
  },
  remove: /^(assume_role|shared_|ec2_metadata_)|^(profile|token|endpoints|custom_ca_bundle)$|_proxy$|_account_ids$/,
  defaults: { region: { variables: ['AWS_REGION', 'AWS_DEFAULT_REGION'], value: 'us-east-1' } },
  env: { AWS_ACCESS_KEY_ID: 'made-up', AWS_SECRET_ACCESS_KEY: 'made-up' },
  pureDataSources: ['aws_iam_policy_document', 'aws_arn', 'aws_partition', 'aws_region', 'aws_default_tags'],
  isShareable: true,
};
