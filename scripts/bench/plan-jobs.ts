// A healthy plan of 1,000 instances through the proxy, against the same plan without it.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '../../src/support/json';
import { offlineEnv, terraform } from '../../test/support/binaries';
import type { Job } from './jobs';
import { tfdoctor } from './race';
import { stateAround } from './states';

const INSTANCES = 1000;

/** Answers at once, which is the hardest case for the proxy. It ends when its input is closed, as we exit. */
const API = `
  const answer = (url, name) => {
    if (url.endsWith('/token/create')) return { auth: { client_token: 'made-up' } };
    if (url.startsWith('/v1/')) return { data: { policies: [name] } };
    const clusterArn = 'arn:aws:ecs:eu-north-1:123456789012:cluster/' + name;
    return { clusters: [{ clusterArn, clusterName: name, status: 'ACTIVE' }] };
  };
  const server = require('http').createServer(async (request, response) => {
    const name = /service-\\d+/.exec(request.url + (await require('stream/consumers').text(request)))?.[0];
    response.end(JSON.stringify(answer(request.url, name)));
  });
  server.listen(0, '127.0.0.1', () => {
    require('fs').writeFileSync('port.new', String(server.address().port));
    require('fs').renameSync('port.new', 'port');
  });
  process.stdin.on('end', process.exit).resume();
`;

interface Kind {
  readonly release: string;
  readonly type: string;
  providerBlock(url: string): string;
  readonly body: string;
  attributesOf(name: string): JsonObject;
}

const NAME = `"service-\${count.index}"`;

const KINDS: Record<string, Kind> = {
  vault: {
    release: 'hashicorp/vault@3.0.1',
    type: 'vault_identity_group_policies',
    providerBlock: (url) => `address = "${url}"\ntoken = "made-up"`,
    body: `group_id = ${NAME}\npolicies = [${NAME}]`,
    attributesOf: (name) => ({ id: name, group_id: name, policies: [name], exclusive: true }),
  },
  aws: {
    release: 'hashicorp/aws@6.46.0',
    type: 'aws_ecs_cluster',
    providerBlock: (url) => `
      region = "eu-north-1"
      access_key = "made-up"
      secret_key = "made-up"
      skip_credentials_validation = true
      skip_requesting_account_id = true
      skip_metadata_api_check = true
      endpoints { ecs = "${url}" }`,
    body: `name = ${NAME}`,
    attributesOf(name) {
      const arn = `arn:aws:ecs:eu-north-1:123456789012:cluster/${name}`;
      return { id: arn, arn, name, region: 'eu-north-1', tags: {}, tags_all: {} };
    },
  },
};

/** The timing loop blocks this process, so the API runs in another. */
function startApi(cwd: string): string {
  const api = spawn(process.execPath, ['-e', API], { cwd, stdio: ['pipe', 'ignore', 'inherit'] });
  api.unref();
  (api.stdin as unknown as { unref(): void }).unref();
  const file = join(cwd, 'port');
  for (let tries = 0; tries < 200 && !existsSync(file); tries++) execFileSync('sleep', ['0.05']);
  return `http://127.0.0.1:${readFileSync(file, 'utf8')}`;
}

const planOf =
  (name: string, { release, type, providerBlock, body, attributesOf }: Kind): Job =>
  (cwd) => {
    const blocks = [
      `provider "${name}" {\n${providerBlock(startApi(cwd))}\n}`,
      `resource "${type}" "r" {\ncount = ${INSTANCES}\n${body}\n}`,
    ];
    const instances = Array.from({ length: INSTANCES }, (_, index_key) => ({
      index_key,
      schema_version: 0,
      attributes: attributesOf(`service-${index_key}`),
    }));
    const provider = `provider["registry.terraform.io/hashicorp/${name}"]`;
    const state = stateAround([{ mode: 'managed', type, name: 'r', provider, instances }]);
    writeFileSync(join(cwd, 'main.tf'), `${blocks.join('\n')}\n`);
    writeFileSync(join(cwd, 'terraform.tfstate'), JSON.stringify(state, null, 2));
    const env = offlineEnv(release);
    execFileSync(terraform(), ['init'], { cwd, env });
    return {
      env,
      ours: { ...tfdoctor('plan', '--require-coverage'), statuses: [0] },
      // With this flag, any change would be an error here.
      peers: { 'terraform plan': { line: [terraform(), 'plan', '-detailed-exitcode'] } },
      rounds: 3,
    };
  };

export const PLAN_JOBS = Object.entries(KINDS).map(([name, kind]): [string, Job] => [
  `plan, 1,000 ${name} instances`,
  planOf(name, kind),
]);
