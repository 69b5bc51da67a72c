import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '../../src/support/json';
import { offlineEnv, terraform } from '../../test/support/binaries';
import type { Job } from './jobs';
import { tfdoctor } from './race';
import { stateAround } from './states';

const PROVIDER = `provider "aws" {
  region                      = "eu-north-1"
  access_key                  = "made-up"
  secret_key                  = "made-up"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
}
`;

const arn = (service: string, name: string): string => `arn:aws:${service}:eu-north-1:123456789012:${name}`;
const common = (name: string): JsonObject => ({ name, region: 'eu-north-1', tags: {}, tags_all: {} });

/** By type: what is stored for a resource whose only argument is its name. */
const TYPES: Record<string, (name: string) => JsonObject> = {
  aws_cloudwatch_log_group: (name) => ({
    id: name,
    arn: arn('logs', `log-group:${name}`),
    log_group_class: 'STANDARD',
    retention_in_days: 0,
    skip_destroy: false,
  }),
  aws_sns_topic: (name) => ({
    id: arn('sns', name),
    arn: arn('sns', name),
    content_based_deduplication: false,
    fifo_topic: false,
    policy: '{"Statement":[]}',
  }),
  aws_ecr_repository: (name) => ({
    id: name,
    arn: arn('ecr', `repository/${name}`),
    image_tag_mutability: 'MUTABLE',
    encryption_configuration: [{ encryption_type: 'AES256', kms_key: '' }],
  }),
  aws_ecs_cluster: (name) => ({
    id: arn('ecs', `cluster/${name}`),
    arn: arn('ecs', `cluster/${name}`),
    setting: [{ name: 'containerInsights', value: 'disabled' }],
  }),
};

const replay =
  (total: number, isFirstRun: boolean): Job =>
  (cwd) => {
    const count = total / Object.keys(TYPES).length;
    const blocks = Object.keys(TYPES).map(
      (type) => `resource "${type}" "r" {\n  count = ${count}\n  name  = "service-\${count.index}"\n}\n`,
    );
    const resources = Object.entries(TYPES).map(([type, attributesOf]) => ({
      mode: 'managed',
      type,
      name: 'r',
      provider: 'provider["registry.terraform.io/hashicorp/aws"]',
      instances: Array.from({ length: count }, (_, index_key) => {
        const name = `service-${index_key}`;
        return { index_key, schema_version: 0, attributes: { ...common(name), ...attributesOf(name) } };
      }),
    }));
    writeFileSync(join(cwd, 'main.tf'), PROVIDER + blocks.join(''));
    writeFileSync(join(cwd, 'terraform.tfstate'), JSON.stringify(stateAround(resources), null, 2));
    const env = offlineEnv('hashicorp/aws@6.46.0');
    execFileSync(terraform(), ['init'], { cwd, env });
    const ours = { ...tfdoctor('check', '--replay', '--require-coverage'), statuses: [0] };
    return {
      env,
      ours,
      peers: {
        'terraform plan -refresh=false': { line: [terraform(), 'plan', '-refresh=false'] },
      },
      rounds: total > 1000 ? 1 : 3,
      prepare: () => isFirstRun && rmSync(join(cwd, '.cache'), { recursive: true, force: true }),
    };
  };

export const REPLAY_JOBS = [false, true].flatMap((isFirstRun) =>
  [100, 1000, 10_000].map((total): [string, Job] => [
    `replay, ${total.toLocaleString('en')} aws instances${isFirstRun ? ', first run' : ''}`,
    replay(total, isFirstRun),
  ]),
);
