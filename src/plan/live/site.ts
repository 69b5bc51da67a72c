// Where, with what and how the user's plan runs.
import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { ExaminationContext } from '../../diagnose/diagnose';
import { UNIT_FILES } from '../../evidence/root-files';
import { chooseCli } from '../../roots/choose-cli';
import { namedProgram } from '../../roots/terragrunt/run';
import type { Store } from '../../store/store';
import { secretsIn, withoutCredentials } from '../../support/credentials';
import type { Environment } from '../../support/environment';
import { DoctorError } from '../../support/errors';
import { privateFolder } from '../../support/private-folder';
import { addedToInit, valuesOfFlag } from '../../terraform/init-arguments';
import type { Provider } from '../../terraform/provider-address';
import { dataFolder, selectedWorkspace } from '../../terraform/root-layout';
import { namesTerragrunt } from '../../terraform/terragrunt-binary';
import { UserCli } from '../../terraform/user-cli';
import { withoutInstalling } from '../proxy/reattach';
import { planArguments, withoutOut } from './arguments';
import type { LivePlanOptions } from './options';
import { inPlaceOfPlan, type PlanCall } from './terragrunt';

export interface PlanSite extends PlanCall {
  readonly cli: UserCli;
}

export async function atPlanSite<T>(
  { root, store, files }: ExaminationContext,
  { providers, hasState }: { readonly providers: readonly Provider[]; readonly hasState: boolean },
  options: LivePlanOptions,
  work: (site: PlanSite) => Promise<T>,
): Promise<T> {
  const given = [
    ...(options.varFile ?? []).map((file) => `-var-file=${file}`),
    ...(options.var ?? []).map((assignment) => `-var=${assignment}`),
    ...(options.args ?? []),
  ];
  const call = { ...planArguments(given, options.env), cwd: resolve(root) };
  await refuseRemoteRuns(root, store, call.env);
  if (!hasState && (store?.workspace ?? 'default') !== 'default') throw wouldCreateState(root);
  const siteOf = (cli: UserCli, { args, cwd, env }: PlanCall): PlanSite => {
    const workspace = store?.workspace ?? 'default';
    const isSelected = workspace === (selectedWorkspace(cwd, env) ?? 'default');
    // Even if we were wrong about an HCP workspace, the configuration must not be uploaded.
    const own = {
      TF_FORCE_LOCAL_BACKEND: '1',
      CHECKPOINT_DISABLE: '1',
      ...(!isSelected && { TF_WORKSPACE: workspace }),
    };
    return { cli, args, cwd, env: { ...env, ...own } };
  };

  if (namesTerragrunt(options) || UNIT_FILES.some((name) => existsSync(join(root, name)))) {
    if (options.backendConfig?.length) {
      throw new DoctorError(
        `${root} is a Terragrunt unit, which is planned with its own backend. Leave out --backend-config.`,
      );
    }
    const terragrunt = UserCli.find([namesTerragrunt(options) ? (options.binary as string) : 'terragrunt'], call.env);
    if (!terragrunt) throw new DoctorError(`${root} is a Terragrunt unit, and terragrunt is not installed.`);
    const { cli } = chooseCli(root, namedProgram(options), false, call.env);
    return inPlaceOfPlan(terragrunt, cli, call, withoutInstalling(providers), (inner) =>
      work(siteOf(cli, { ...inner, ...planArguments(withoutOut(inner.args), inner.env) })),
    );
  }

  const backend = await files.backend();
  const { cli } = chooseCli(root, options.binary, Boolean(backend?.isEncrypted || call.env.TF_ENCRYPTION), call.env);
  const isInitialised = existsSync(dataFolder(root, call.env));
  if (isInitialised && !options.init && !options.backendConfig?.length) return work(siteOf(cli, call));
  if (backend && !hasState) throw wouldCreateState(root);
  if (backend && ['terraform.tfstate', 'terraform.tfstate.d'].some((name) => existsSync(join(root, name)))) {
    throw new DoctorError(
      `${root} holds a local state, which an init may move. Run \`${cli.name} init\` there yourself.`,
    );
  }
  const scratch = privateFolder();
  try {
    const site = siteOf(cli, { ...call, env: { ...call.env, TF_DATA_DIR: join(scratch.path, 'data') } });
    const settings = [...valuesOfFlag(addedToInit(options.env), 'backend-config'), ...(options.backendConfig ?? [])];
    const env = { ...site.env, ...withoutInstalling(providers) };
    await initialise({ ...site, env }, settings, join(scratch.path, 'no-plugins'), backend?.type === 'cloud');
    return await work(site);
  } finally {
    scratch.remove();
  }
}

/** Several backends store an empty state as soon as Terraform looks for one. */
const wouldCreateState = (root: string): DoctorError =>
  new DoctorError(
    `${root} has no state yet, and Terraform could create one. Use \`tfdoctor check --forecast\` instead.`,
  );

async function refuseRemoteRuns(root: string, store: Store | undefined, env: Environment): Promise<void> {
  const isHcp = ['cloud', 'remote'].includes(store?.backend?.type ?? '');
  if (!isHcp || env.TF_FORCE_LOCAL_BACKEND || (await store?.runsRemotely?.()) === false) return;
  throw new DoctorError(
    `${root} is planned on HCP Terraform's machines, where tfdoctor cannot watch the providers. To plan here with the same state, set TF_FORCE_LOCAL_BACKEND=1 and supply the workspace's credentials and variables yourself. \`tfdoctor check --forecast\` needs no credentials.`,
  );
}

/**
 * A provider that is still missing has no known version, and that gets a clearer error later.
 * A lock file that is out of date, or was written by the other CLI, does not matter to our plan.
 */
const ABOUT_PROVIDERS = /Failed to (query available|resolve) provider packages|Provider dependency changes detected/;

/** Sets up the backend and the modules. We run the providers ourselves, so none is installed. */
async function initialise(
  { cli, cwd, env }: PlanSite,
  settings: readonly string[],
  noPlugins: string,
  isCloud: boolean,
): Promise<void> {
  mkdirSync(noPlugins);
  const flags = ['-no-color', '-lockfile=readonly', `-plugin-dir=${noPlugins}`];
  const args = ['init', ...flags, ...settings.map((setting) => `-backend-config=${setting}`)];
  // A `cloud` block may leave its workspace to the environment. Elsewhere a name there could create one.
  const { isOk, complaint } = await cli.run(args, { cwd, env: isCloud ? env : { ...env, TF_WORKSPACE: undefined } });
  if (isOk || ABOUT_PROVIDERS.test(complaint)) return;
  const secrets = secretsIn([env, Object.fromEntries(settings.map((setting) => setting.split(/=(.*)/s)))]);
  throw new DoctorError(`${cli.name} init failed in ${cwd}:\n${withoutCredentials(complaint, secrets)}`);
}
