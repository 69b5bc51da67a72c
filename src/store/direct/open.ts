// Reaches a backend's storage without Terraform. Each backend, and its vendor's SDK, is loaded only when it is met.
import { remember } from '../../support/collections';
import { secretsIn } from '../../support/credentials';
import type { Environment } from '../../support/environment';
import type { Store, StoreOptions } from '../store';
import { backendKeys } from '../through-cli/backend-key';
import type { Backend, BackendContext, Connect, Program } from './backend';
import { NotDirect } from './errors';
import { type Explain, explainer } from './explain';
import { Settings } from './settings';

const BACKENDS: Record<string, () => Promise<{ connect: Connect }>> = {
  azurerm: () => import('../azurerm'),
  cloud: () => import('../hcp'),
  gcs: () => import('../gcs'),
  http: () => import('../http'),
  pg: () => import('../pg'),
  remote: () => import('../hcp'),
  s3: () => import('../s3'),
};

/** On these, a state of 0 bytes has been wiped. The others answer that way, or make such a blob, before the first apply. */
const NEVER_LEFT_EMPTY = ['gcs', 'pg', 's3'];

export interface DirectRequest extends StoreOptions {
  readonly type: string;
  readonly settings: Readonly<Record<string, unknown>>;
  readonly env: Environment;
  readonly root: string;
  /** Default: terraform. */
  readonly program?: Program;
  /** Whether the root is a Terragrunt unit. */
  readonly isUnit?: boolean;
  /** Roots that are opened with the same object share their sign-ins and connections. */
  readonly run?: object;
}

export interface DirectBackend {
  /** Where in the backend the state is. It holds no credential. */
  readonly key: string;
  /** Throws `ListingDenied` if the role may not list them. */
  workspaces(): Promise<string[]>;
  /** Reading a workspace that does not exist does not create it. */
  store(workspace: string): Store;
}

export const isDirectType = (type: string): boolean => Object.hasOwn(BACKENDS, type);

/** `whyNot` is a clause that says why the root must be read through the CLI. */
export async function openDirect(request: DirectRequest): Promise<DirectBackend | { whyNot: string }> {
  const { type, settings, env, root } = request;
  const load = isDirectType(type) && BACKENDS[type];
  if (!load) return { whyNot: `the ${type} backend is not reached directly` };
  const [{ connect }, context] = [await load(), await contextOf(request)];
  const explainFor = (source: string): Explain => explainer(source, () => secretsIn([settings, env]));
  let backend: Backend;
  try {
    backend = await explainFor(root)(() => connect(context));
  } catch (error) {
    if (error instanceof NotDirect) return { whyNot: error.message };
    throw error;
  }
  const { key, releasedKey } = backendKeys(type, settings, env);

  function store(workspace: string): Store {
    const source = workspace === 'default' ? root : `${root} (${workspace})`;
    const [remote, explain] = [backend.state(workspace), explainFor(source)];
    const notices: string[] = [];
    const earlierVersions = async () => {
      const versions = await explain(async () => (await remote.earlierVersions?.()) ?? []);
      return versions.map((version) => ({ ...version, read: () => explain(() => version.read()) }));
    };
    return {
      source,
      workspace,
      backend: { type, key },
      notices,
      async read() {
        const reading = await explain(() => remote.read());
        const notice = reading?.notice && `${source}: ${reading.notice}`;
        if (notice && !notices.includes(notice)) notices.push(notice);
        return reading?.bytes.length === 0 && !NEVER_LEFT_EMPTY.includes(type) ? undefined : reading?.bytes;
      },
      async writer() {
        const name = { type, key, releasedKey, workspace, root };
        const state = { remote, name, source, program: request.isUnit ? 'terragrunt' : context.program, explain };
        return (await import('./writer')).directWriter(state, request);
      },
      earlierVersions: remote.earlierVersions && earlierVersions,
      heldLock: remote.heldLock && (() => explain(async () => remote.heldLock?.())),
      runsRemotely: remote.runsRemotely && (() => explain(async () => (await remote.runsRemotely?.()) ?? false)),
    };
  }
  return { key, workspaces: () => explainFor(root)(() => backend.workspaces()), store };
}

const sharedByRun = new WeakMap<object, Map<string, unknown>>();

export async function contextOf(request: DirectRequest): Promise<BackendContext> {
  const { type, env, root, program = 'terraform', run = request } = request;
  const { httpClient } = await import('./http-client');
  const shared = sharedByRun.get(run) ?? new Map<string, unknown>();
  sharedByRun.set(run, shared);
  // Each Terragrunt unit has its own inputs, which play no part in signing in.
  const variables = Object.entries(env).filter(([name]) => !name.startsWith('TF_VAR_'));
  const sharedByEnv = remember(shared, JSON.stringify(variables), () => new Map()) as Map<string, unknown>;
  const once = <T>(key: readonly unknown[], make: () => T): T => remember(sharedByEnv, JSON.stringify(key), make) as T;
  return {
    type,
    settings: new Settings(request.settings, env),
    env,
    root,
    program,
    once,
    http: (options = {}) => once(['http', options], () => httpClient(options, env)),
  };
}
