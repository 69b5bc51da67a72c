// Made-up states of a given size and shape. They are written in pieces, because 1 GB does not fit in a string.
import { closeSync, openSync, writeSync } from 'node:fs';
import type { JsonObject } from '../../src/support/json';

interface Made {
  readonly source: string;
  readonly type: string;
  readonly version: number;
  readonly attributes: JsonObject;
}

export interface Shape {
  readonly make: (index: number) => Made;
  /** Instances in one resource. Default 1. */
  readonly each?: number;
  readonly oneLine?: boolean;
}

const hex = (index: number, salt = 0): string =>
  (Math.imul(index + salt, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0');
const tags = (index: number): JsonObject => ({
  CostCentre: `cc-${index % 17}`,
  Name: `service-${index}`,
  Stage: 'production',
});

function manifest(index: number, kind: string, rest: string): Made {
  const yaml_body = `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: service-${index}\n  namespace: team-${index % 31}\n  labels:\n    app: service-${index}\n${rest}`;
  const attributes = {
    api_version: 'v1',
    apply_only: false,
    force_new: false,
    id: `/api/v1/${kind}/service-${index}`,
    ignore_fields: null,
    kind,
    uid: `${hex(index)}-${hex(index, 1)}`,
    wait_for: [],
    yaml_body,
    yaml_body_parsed: yaml_body,
  };
  return { source: 'alekc/kubectl', type: 'kubectl_manifest', version: 1, attributes };
}

const secret = (index: number, isBroken: boolean): Made =>
  manifest(
    index,
    'Secret',
    `type: Opaque\nstringData:${isBroken ? ' null' : `\n  token: ${hex(index, 2).repeat(6)}`}\n`,
  );

const aws = (type: string, version: number, attributes: JsonObject): Made => ({
  source: 'hashicorp/aws',
  type,
  version,
  attributes,
});

const ORDINARY: readonly ((index: number) => Made)[] = [
  (index) =>
    aws('aws_security_group', 1, {
      arn: `arn:aws:ec2:eu-north-1:123456789012:security-group/sg-${hex(index)}`,
      description: 'Managed by Terraform',
      id: `sg-${hex(index)}`,
      ingress: [443, 8080].map((port) => ({
        cidr_blocks: [`10.${index % 250}.0.0/16`],
        description: '',
        from_port: port,
        protocol: 'tcp',
        security_groups: [],
        self: false,
        to_port: port,
      })),
      name: `service-${index}`,
      tags: tags(index),
      timeouts: null,
    }),
  (index) =>
    aws('aws_iam_role', 0, {
      arn: `arn:aws:iam::123456789012:role/service-${index}`,
      assume_role_policy: JSON.stringify({
        Statement: [{ Action: 'sts:AssumeRole', Effect: 'Allow', Principal: { Service: 'ecs-tasks.amazonaws.com' } }],
        Version: '2012-10-17',
      }),
      id: `service-${index}`,
      max_session_duration: 3600,
      name: `service-${index}`,
      tags: tags(index),
      tags_all: tags(index),
    }),
  (index) =>
    manifest(
      index,
      'ConfigMap',
      `data:\n  settings.ini: |\n    [server]\n    workers = ${index % 9}\n    name = "service-${index}"\n`,
    ),
];

const mixed = (index: number): Made =>
  index % 100 === 1 ? secret(index, true) : (ORDINARY[index % 3] as (index: number) => Made)(index);

function deployment(index: number): Made {
  const env = Array.from({ length: 150 }, (_, at) => ({ name: `SETTING_${at}`, value: hex(index, at) }));
  const envType = ['tuple', env.map(() => ['object', { name: 'string', value: 'string' }])];
  const typed = {
    value: { apiVersion: 'apps/v1', kind: 'Deployment', spec: { containers: [{ env }] } },
    type: [
      'object',
      {
        apiVersion: 'string',
        kind: 'string',
        spec: ['object', { containers: ['tuple', [['object', { env: envType }]]] }],
      },
    ],
  };
  return {
    source: 'hashicorp/kubernetes',
    type: 'kubernetes_manifest',
    version: 1,
    attributes: { manifest: typed, object: typed },
  };
}

export const SHAPES = {
  mixed: { make: mixed },
  'one line': { make: mixed, oneLine: true },
  'huge for_each': {
    make: (index) => (index === 1 ? secret(index, true) : (ORDINARY[2] as typeof mixed)(index)),
    each: 20_000,
  },
  Secrets: { make: (index) => secret(index, index % 100 === 1) },
  kubernetes_manifest: { make: (index) => (index === 1 ? secret(index, true) : deployment(index)) },
  'all broken': { make: (index) => secret(index, true) },
} satisfies Record<string, Shape>;

export const LOCKED = { 'alekc/kubectl': '2.0.4', 'hashicorp/aws': '5.100.0', 'hashicorp/kubernetes': '2.38.0' };

export const lockFileOf = (versions: Readonly<Record<string, string>>): string =>
  Object.entries(versions)
    .map(([source, version]) => `provider "registry.terraform.io/${source}" {\n  version = "${version}"\n}\n`)
    .join('');

export const stateAround = (resources: unknown): object => ({
  version: 4,
  terraform_version: '1.9.0',
  serial: 11,
  lineage: '7b1e40c2-55aa-4f0e-8d36-0c9f2a6e4b18',
  outputs: {},
  resources,
});

/** Returns the address of its first instance. */
export function writeState(file: string, { make, each = 1, oneLine }: Shape, bytes: number): string {
  const indent = oneLine ? '' : '\n    ';
  const [head, tail] = JSON.stringify(stateAround(['*']), null, oneLine ? 0 : 2).split('"*"');
  const descriptor = openSync(file, 'w');
  let written = writeSync(descriptor, head as string);
  for (let index = 0; written < bytes || index < 2; index += each) {
    const { source, type } = make(index);
    const instances = Array.from({ length: each }, (_, at) => {
      const { version, attributes } = make(index + at);
      const dependencies = [1, 2, 3].map((back) => `aws_vpc.network${(index + back) % 12}`);
      return {
        index_key: each > 1 ? `key-${at}` : undefined,
        schema_version: version,
        attributes,
        sensitive_attributes: [],
        private: 'bnVsbA==',
        dependencies,
      };
    });
    const resource = {
      module: `module.part${index >> 6}`,
      mode: 'managed',
      type,
      name: `r${index}`,
      provider: `provider["registry.terraform.io/${source}"]`,
      instances,
    };
    written += writeSync(
      descriptor,
      (index > 0 ? `,${indent}` : '') + JSON.stringify(resource, null, oneLine ? 0 : 2).replaceAll('\n', indent),
    );
  }
  writeSync(descriptor, `${tail}\n`);
  closeSync(descriptor);
  return `module.part0.${make(0).type}.r0${each > 1 ? '["key-0"]' : ''}`;
}
