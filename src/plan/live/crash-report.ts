// What the maintainers of a provider, and of the rules, need to know of a crash. It holds no value of the user's.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Installed } from '../../provider/install/installer';
import { Dynamic, isValueObject, Unknown, type Value } from '../../provider/values';
import { type CtyType, memberType } from '../../state/cty';
import { groupBy } from '../../support/collections';
import { attempt } from '../../support/errors';
import { parsePanic } from '../../support/go-panic';
import { formatPath, type Json } from '../../support/json';
import { count } from '../../support/words';
import { priorObject, schemaOf } from './calls';
import type { Culprit } from './probes';
import type { Crash } from './watcher';

const MOST_FRAMES = 10;

export interface UnknownCrash extends Crash {
  readonly build: Installed;
  readonly culprit?: Culprit;
}

/** Null, booleans and empty values stay. Every other value, and every key of a map, is replaced. */
export function shapeOf(value: Value | undefined, type: CtyType | undefined): Json {
  if (value instanceof Dynamic) return '(dynamic)';
  if (value === undefined || value === null || value instanceof Unknown) return null;
  if (typeof value === 'boolean' || value === '') return value;
  if (typeof value === 'string') return '(text)';
  const typeAt = (key: string | number) => (typeof type === 'object' ? memberType(type, key) : undefined);
  if (Array.isArray(value)) return value.map((item, index) => shapeOf(item, typeAt(index)));
  if (!isValueObject(value)) return 1;
  const keyOf = (key: string, index: number): string => (type?.[0] === 'object' ? key : `key${index + 1}`);
  return Object.fromEntries(
    Object.entries(value).map(([key, item], at) => [keyOf(key, at), shapeOf(item, typeAt(key))]),
  );
}

/** Writes a description, a rule and a fixture for each distinct crash. Returns the paths of the descriptions. */
export function writeCrashReports(folder: string, crashes: readonly UnknownCrash[], cliVersion: string): string[] {
  const groups = groupBy(crashes, (crash) => JSON.stringify([typeOf(crash), crash.call.method, crash.failure.frames]));
  return [...groups.values()].map((group, index) => {
    const [crash] = group;
    const { type } = crash.build.provider;
    const slug = `${typeOf(crash) ?? 'provider'}-${crash.failure.kind}-${index + 1}`.replace(`${type}_`, '');
    const id = `${type}/${slug.toLowerCase().replace(/[^a-z0-9]+/g, '-')}`;
    const prior = priorObject(crash.call);
    const shape = prior && shapeOf(prior, schemaOf(crash.call)?.type);
    const files = {
      [`${id}.md`]: description(crash, group.length, shape, cliVersion),
      ...(shape && { [`${id}.yaml`]: rule(id, crash), [`fixtures/${id}/broken.tfstate`]: fixture(crash, shape) }),
    };
    for (const [name, text] of Object.entries(files)) {
      const file = join(folder, name);
      attempt(`write ${file}`, () => {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, text, { flag: 'wx' });
      });
    }
    return join(folder, `${id}.md`);
  });
}

const typeOf = ({ call: { request } }: Crash): string | undefined => ('type' in request ? request.type : undefined);

const headline = (crash: Crash): string =>
  `${typeOf(crash) ?? 'The provider'} ${crash.failure.kind === 'hang' ? 'hangs' : 'panics'} in ${crash.call.method}`;

function description(crash: UnknownCrash, instances: number, shape: Json | undefined, cliVersion: string): string {
  const { build, failure, culprit } = crash;
  const frames = parsePanic(failure.output ?? '')?.frames.slice(0, MOST_FRAMES) ?? [];
  const fenced = (language: string, text: string): string => `\`\`\`${language}\n${text}\n\`\`\``;
  const parts = [
    `# ${headline(crash)}`,
    `Seen on ${count(instances, 'instance')} with ${build.name} and ${cliVersion}, on ${process.platform} ${process.arch}. The same call also crashes a fresh provider process.`,
    failure.kind === 'panic' && fenced('', [`panic: ${failure.title}`, ...frames].join('\n')),
    culprit && `The call passes with one edit of the prior \`${formatPath(culprit.path)}\`: once ${culprit.words}.`,
    shape && 'This is the shape of the prior object. Text, numbers and the keys of maps are replaced.',
    shape && fenced('json', JSON.stringify(shape, null, 2)),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

function rule(id: string, crash: UnknownCrash): string {
  const { build, failure, culprit } = crash;
  const frame = failure.frames?.[0]?.replace(/ \(.*/, '');
  const attribute = culprit?.path[0] ?? 'id';
  return `id: ${id}
title: ${headline(crash)}
provider: ${build.provider.source}
types: [${typeOf(crash)}]
versions:
  - { introduced: ${build.version}, last: ${build.version} }
effect: ${failure.kind === 'panic' ? 'panic' : 'error'}
# Narrow \`when\` until healthy instances no longer match. Then remove \`certainty\`, and add a look-alike fixture.
certainty: possible
when:
  - { attribute: ${attribute}, isNot: absent }
${frame ? `signatures:\n  - [${JSON.stringify(frame)}]\n` : ''}message: Say what is stored, and why the provider fails on it.
advice: Say what to do about it.
evidence:
  basis: reproduced
  note: Seen in a plan with ${build.name}.
`;
}

function fixture(crash: UnknownCrash, attributes: Json): string {
  const instances = [{ schema_version: schemaOf(crash.call)?.version, attributes }];
  const provider = `provider["${crash.build.provider.address}"]`;
  const resources = [{ mode: 'managed', type: typeOf(crash), name: 'example', provider, instances }];
  return `${JSON.stringify({ version: 4, serial: 1, lineage: 'fixture', resources }, null, 2)}\n`;
}
