// A unit's backend: from `remote_state`, a `generate` block, or the module's own files.
import { isAbsolute, join, normalize } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { backendOf } from '../../evidence/configuration/backend';
import { mayHoldBackend } from '../../evidence/configuration/prefilters';
import { chooseSources, namesIn, readSource, type Source } from '../../evidence/configuration/sources';
import type { Environment } from '../../support/environment';
import { DoctorError } from '../../support/errors';
import { type JsonObject, stringAt, valueAt } from '../../support/json';
import { isPresent, under } from '../../terraform/root-layout';
import type { AccessOptions } from '../access';
import { programOfRoot } from '../choose-cli';
import { WORKSPACES_FOLDER } from '../root';
import { gatherSettings, isEncrypted, NO_BACKEND, type RootBackend, splitKnown } from '../root-backend';
import { cachedFolders, unitFolders } from './files';
import { identityOf } from './identity';
import { fileOfRemoteState, settingsOfRemoteState } from './remote-state';
import { extraArguments, type GeneratedFile, generatedFile, type RenderedUnit, renderUnit } from './render';
import { namedProgram } from './run';
import { variableOf } from './variables';

export async function backendOfUnit(root: string, options: AccessOptions): Promise<RootBackend> {
  const unit = await renderUnit(root, options);
  refuseDependentBackend(unit);
  const binary =
    namedProgram(options) ??
    variableOf(options.env, 'TF_PATH') ??
    (stringAt(unit.config, 'terraform_binary') || undefined);
  const init = extraArguments(unit, 'init');
  const identity = await identityOf(unit, options.env);
  // The `init` that a plan starts inherits the plan's variables, which may choose the workspace and the credentials.
  const extraEnv = { ...init.env, ...extraArguments(unit, 'apply').env, ...extraArguments(unit, 'plan').env };
  const env = { ...inputsAsVariables(unit), ...identity.env, ...extraEnv };

  const module = unitFolders(unit, env)?.module;
  const remoteState = valueAt(unit.config, 'remote_state') ?? undefined;
  const generate = valueAt(remoteState, 'generate');
  // Without `generate`, the module has an empty block for these settings, so the module need not be at hand.
  const ownFile =
    remoteState && (generate || !module)
      ? [generatedFile('', generate ?? { path: 'backend.tf' }, fileOfRemoteState(remoteState))]
      : [];
  const sources = sourcesOf([module ?? root, root], [...unit.generated, ...ownFile], binary);
  const configured = (await backendOf(root, sources)) ?? NO_BACKEND;
  if (!configured.isDeclared && !module) {
    const next = 'Run `terragrunt init` there once, or name the state file itself.';
    throw new DoctorError(`${root} leaves its backend to a module that has not been downloaded. ${next}`);
  }
  if (remoteState && configured.type !== stringAt(remoteState, 'backend')) {
    throw new DoctorError(`${root}: its remote_state block and its module do not name the same kind of backend.`);
  }

  const isSkipped = ownFile.some(({ contents }) => !sources.some(({ text }) => text === contents));
  const fromUnit = remoteState && !isSkipped ? settingsOfRemoteState(remoteState) : {};
  const { block, added, ...given } = await gatherSettings(root, configured, { ...options, env }, init.words);
  const { settings, unknown } = splitKnown({ ...block, ...fromUnit, ...added });
  // Without its input a variable takes its default, which would name another state.
  const withMocks = { ...Object.fromEntries(unit.mockedInputs.map((name) => [`TF_VAR_${name}`, 'mock'])), ...env };
  if (!isDeepStrictEqual(block, await configured.settings({ ...given.variables, env: withMocks }))) {
    throw usesDependency(root, 'backend');
  }
  // A key provider may need the role too.
  const needsRole = (configured.type === 's3' && !settings.access_key) || isEncrypted({ configured, env });
  const cacheFolders = cachedFolders(unit, env).map(({ module }) => module);
  const workingFolder = workingFolderOf(unit, cacheFolders, configured.type === 'local' ? settings : undefined);
  return {
    ...given,
    root,
    workingFolder,
    cacheFolders,
    unit: { sources, module, workingFolder },
    type: configured.type,
    settings,
    terragruntSettings: fromUnit,
    unknown,
    configured,
    binary,
    env: needsRole ? { ...env, ...(await identity.roleKeys()), ...extraEnv } : env,
  };
}

/** The arguments and variables that choose the state, or the identity that reads it. */
const BACKEND_ARGUMENT =
  /backend-config|\b(TF_(HTTP_|CLOUD_|TOKEN_|WORKSPACE|CLI_ARGS|ENCRYPTION)|(AWS|ARM|GOOGLE|PG|CONSUL)_|PG(HOST|PORT|DATABASE|USER))/;

function refuseDependentBackend({ folder, dependentParts, generated }: RenderedUnit): void {
  const holdsBackend = (text: string): boolean =>
    mayHoldBackend({
      file: '',
      text: text.replaceAll('\\"', '"').replaceAll('\\n', '\n'),
      isJson: text.startsWith('{"'),
      isOverride: false,
    });
  const part = dependentParts?.blocks.find(({ type, label, text }) => {
    if (type === 'extra_arguments') return BACKEND_ARGUMENT.test(text);
    if (type !== 'generate') return true;
    return holdsBackend(text) || generated.some(({ name, contents }) => name === label && holdsBackend(contents));
  });
  if (part) throw usesDependency(folder, part.type);
}

function usesDependency(unit: string, part: string): DoctorError {
  return new DoctorError(
    `${unit}: its ${part} uses a dependency's output, so there is no telling where the state is without ` +
      'running that dependency. Use `terragrunt state pull | tfdoctor check -`.',
  );
}

const inputsAsVariables = ({ inputs, mockedInputs }: RenderedUnit): Environment =>
  Object.fromEntries(
    Object.entries(inputs)
      .filter(([name, value]) => !mockedInputs.includes(name) && value !== null)
      .map(([name, value]) => [`TF_VAR_${name}`, typeof value === 'string' ? value : JSON.stringify(value)]),
  );

/** The configuration files of the working directory that Terragrunt would make. */
function sourcesOf(
  folders: readonly string[],
  generated: readonly GeneratedFile[],
  binary: string | undefined,
): Source[] {
  const root = folders.at(-1) as string;
  const readers = new Map<string, () => Source>();
  for (const folder of folders) for (const name of namesIn(folder)) readers.set(name, () => readSource(folder, name));
  for (const { path, contents, overwrites } of generated) {
    const name = normalize(path);
    const existing = readers.get(name)?.();
    if (/[/\\]/.test(name) || (existing && !overwrites && !existing.text.includes('Generated by Terragrunt'))) continue;
    const kind = { isJson: name.endsWith('.json'), isOverride: /(^|_)override\./.test(name) };
    readers.set(name, () => ({ file: join(root, name), text: contents, ...kind }));
  }
  // Terragrunt prefers OpenTofu.
  const isOpenTofu = (): boolean => programOfRoot(root, binary ?? 'tofu', false) === 'tofu';
  return chooseSources([...readers.keys()].sort(), isOpenTofu).map((name) => (readers.get(name) as () => Source)());
}

/** A local state with a relative path is in the cache, or in the unit itself if an older Terragrunt ran there. */
function workingFolderOf(unit: RenderedUnit, cached: readonly string[], local: JsonObject | undefined): string {
  const paths = local
    ? [stringAt(local, 'path') || 'terraform.tfstate', stringAt(local, 'workspace_dir') || WORKSPACES_FOLDER]
    : [];
  const holding = [...cached, unit.folder].filter((folder) =>
    paths.some((path) => !isAbsolute(path) && isPresent(under(folder, path))),
  );
  if (holding.length > 1) {
    throw new DoctorError(
      `${unit.folder} has a state in both ${holding[0]} and ${holding[1]}. Name the right file itself.`,
    );
  }
  return holding[0] ?? (cached.length === 1 ? cached[0] : undefined) ?? unit.folder;
}
