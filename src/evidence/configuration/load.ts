// Walks a root module and the local modules that it calls.
import { remember } from '../../support/collections';
import { DISK, type FileTree } from '../file-tree';
import { decodeJson } from './decode';
import { evaluateAttribute, type Scope, valueOfAttribute } from './evaluate';
import {
  type Configuration,
  type ConfigurationProblem,
  type ConfiguredModule,
  type ConfiguredResource,
  isConfigObject,
  type Move,
  type Requirement,
  UNKNOWN,
} from './model';
import { attributeOf, blocksOf, type ModuleFile, namedBlocks, parseFiles } from './module-files';
import { providersOf } from './providers';
import { type Call, scopeOf } from './scope';
import { folderOf, isLocalSource, type Source } from './sources';
import { type Block, bareText } from './syntax';

/** A limit, because the count doubles at every level if each module calls the next one twice. */
const MOST_MODULES = 10_000;
const INSTANCE_KEYS = /\[(\d+|\\?".*?")\]/g;
const RESOURCE_NAME = /(?<![\w.-])[A-Za-z_][\w-]*\.[A-Za-z_][\w-]*/g;

interface Visit {
  readonly address: string;
  readonly folder: string;
  /** The identities of this folder and its callers. */
  readonly trail: readonly string[];
  /** From the root down to here. */
  readonly calls: readonly Call[];
}

export async function load(
  root: string,
  sourcesIn: (folder: string) => Source[],
  { identityOf, readText }: FileTree = DISK,
): Promise<Configuration> {
  const resources: ConfiguredResource[] = [];
  const requirements: Requirement[] = [];
  const modules: ConfiguredModule[] = [];
  const vacated: string[] = [];
  const moves: Move[] = [];
  const problems = new Map<string, ConfigurationProblem>();
  const note = (found: ConfigurationProblem): void =>
    void problems.set(`${found.location.file}:${found.location.line}`, found);

  const parsed = new Map<string, Promise<ModuleFile[]>>();
  const visits: Visit[] = [{ address: '', folder: root, trail: [identityOf(root)], calls: [] }];
  for (const { address, folder, trail, calls } of visits) {
    const isNew = !parsed.has(folder);
    const files = await remember(parsed, folder, () => parseFiles(sourcesIn(folder)));
    const scope = Object.assign(scopeOf(root, folder, files, calls.at(-1)), { readText });
    const providers = providersOf(files);
    const prefix = address && `${address}.`;
    for (const { problem } of files) if (problem) note(problem);
    if (isNew) requirements.push(...providers.requirements);
    modules.push({ address, isRead: files.every(({ problem }) => !problem), providerBlocks: providers.providerBlocks });

    for (const [name, block] of namedBlocks(files, 'resource', 2)) {
      const provider = providers.providerOf(block);
      if (provider)
        resources.push({ address: prefix + name, provider, ...describeResource({ block, scope }, prefix, calls) });
    }
    for (const block of [...blocksOf(files, 'moved', 0), ...blocksOf(files, 'removed', 0)]) {
      const [from, to] = ['from', 'to'].map((end) => bareText(attributeOf(block, end))?.replace(INSTANCE_KEYS, ''));
      if (from) vacated.push(prefix + from);
      if (from && to) moves.push({ from: prefix + from, to: prefix + to });
    }
    for (const [name, block] of namedBlocks(files, 'module', 1)) {
      const source = attributeOf(block, 'source');
      const path = source && valueOfAttribute(source, { root });
      const child = `${prefix}module.${name}`;
      if (typeof path === 'string' && isLocalSource(path)) {
        const called = folderOf(folder, path);
        const next = [...trail, identityOf(called)];
        const problem = obstacleTo(next, sourcesIn(called), visits.length);
        if (!problem) {
          visits.push({ address: child, folder: called, trail: next, calls: [...calls, { block, scope }] });
          continue;
        }
        note({ location: block.location, problem });
      }
      const origin = [source, attributeOf(block, 'version')].map(bareText).join(' ');
      modules.push({ address: child, isRead: false, origin, providerBlocks: [] });
    }
  }
  return { resources, requirements, modules, vacated, moves, problems: [...problems.values()] };
}

function obstacleTo(trail: readonly string[], sources: readonly Source[], moduleCount: number): string | undefined {
  if (new Set(trail).size < trail.length) return 'calls a module that leads back to this one';
  if (sources.length === 0) return 'calls a directory that holds no configuration';
  return moduleCount < MOST_MODULES ? undefined : `calls a module beyond the first ${MOST_MODULES}`;
}

function describeResource(
  own: Call,
  prefix: string,
  calls: readonly Call[],
): Omit<ConfiguredResource, 'address' | 'provider'> {
  const { block, scope } = own;
  return {
    type: block.labels[0] as string,
    location: block.location,
    triggers: triggersOf(block).map((name) => prefix + name),
    hasInstances() {
      const answers = [...calls, own].map((call) => isRepeatedAtAll(call.block, call.scope));
      return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
    },
    argument(name) {
      const attribute = attributeOf(block, name);
      return attribute && valueOfAttribute(attribute, scope);
    },
    jsonArgument(name) {
      const attribute = attributeOf(block, name);
      const text = attribute && evaluateAttribute(attribute, scope);
      return typeof text === 'string' ? decodeJson(text) : UNKNOWN;
    },
  };
}

function triggersOf(resource: Block): string[] {
  const lists = resource.blocks('lifecycle', 0).map((block) => attributeOf(block, 'replace_triggered_by')?.text);
  return lists.join().match(RESOURCE_NAME) ?? [];
}

function isRepeatedAtAll(block: Block, scope: Scope): boolean | undefined {
  const attribute = attributeOf(block, 'count') ?? attributeOf(block, 'for_each');
  const value = attribute ? valueOfAttribute(attribute, scope) : 1;
  if (typeof value === 'number') return value > 0;
  return Array.isArray(value) || isConfigObject(value) ? Object.keys(value).length > 0 : undefined;
}
