// A forecast of aws 5 to 6, against the cheapest way without it: `init -upgrade`, then a plan with made-up credentials.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { offlineEnv, terraform } from '../../test/support/binaries';
import type { Job } from './jobs';
import { tfdoctor } from './race';
import { lockFileOf, stateAround } from './states';

const [OLD, NEW] = ['5.100.0', '6.46.0'];

const configurationOf = (count: number): string => `provider "aws" {
  region                      = "eu-north-1"
  access_key                  = "made-up"
  secret_key                  = "made-up"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
}

resource "aws_cloudwatch_log_group" "r" {
  count = ${count}
  name  = "service-\${count.index}"
}
`;

const logGroup = (index_key: number): object => ({
  index_key,
  schema_version: 0,
  attributes: {
    arn: `arn:aws:logs:eu-north-1:123456789012:log-group:service-${index_key}`,
    id: `service-${index_key}`,
    kms_key_id: '',
    log_group_class: 'STANDARD',
    name: `service-${index_key}`,
    name_prefix: '',
    retention_in_days: 0,
    skip_destroy: false,
    tags: {},
    tags_all: {},
  },
});

const forecast =
  (rootCount: number, count: number, isFirstRun = false): Job =>
  (cwd) => {
    const roots = Array.from({ length: rootCount }, (_, index) => join(cwd, `root-${index}`));
    const resource = {
      mode: 'managed',
      type: 'aws_cloudwatch_log_group',
      name: 'r',
      provider: 'provider["registry.terraform.io/hashicorp/aws"]',
      instances: Array.from({ length: count }, (_, index) => logGroup(index)),
    };
    for (const root of roots) {
      mkdirSync(root);
      writeFileSync(join(root, 'main.tf'), configurationOf(count));
      writeFileSync(join(root, 'terraform.tfstate'), JSON.stringify(stateAround([resource]), null, 2));
    }
    const eachRoot =
      'for root; do "$0" -chdir="$root" init -upgrade && "$0" -chdir="$root" plan -refresh=false || exit; done';
    return {
      env: offlineEnv(`hashicorp/aws@${OLD}`, `hashicorp/aws@${NEW}`),
      ours: {
        ...tfdoctor('check', '--forecast', '--provider', `aws@${NEW}`, '--require-coverage', ...roots),
        statuses: [0],
      },
      peers: { 'init -upgrade and plan -refresh=false': { line: ['sh', '-c', eachRoot, terraform(), ...roots] } },
      rounds: rootCount * count > 100 ? 1 : 3,
      prepare() {
        if (isFirstRun) rmSync(join(cwd, '.cache'), { recursive: true, force: true });
        for (const root of roots) {
          rmSync(join(root, '.terraform'), { recursive: true, force: true });
          writeFileSync(join(root, '.terraform.lock.hcl'), lockFileOf({ 'hashicorp/aws': OLD }));
        }
      },
    };
  };

export const FORECAST_JOBS: [name: string, job: Job][] = [
  ['forecast, 30 aws instances, first run', forecast(1, 30, true)],
  ['forecast, 30 aws instances', forecast(1, 30)],
  ['forecast, 20 aws roots', forecast(20, 30)],
  ['forecast, 5,000 aws instances', forecast(1, 5000)],
];
