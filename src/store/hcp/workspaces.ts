// Which of the organization's workspaces a `cloud` block or a `remote` backend means, and by what names.
import { DoctorError, orElse } from '../../support/errors';
import { stringAt } from '../../support/json';
import type { BackendContext } from '../direct/backend';
import { type Api, attributeIn } from './api';

export interface WorkspaceMapping {
  /** The names that Terraform shows. */
  list(api: Api, organization: string): Promise<string[]>;
  /** The server's name for one of them. */
  remoteName(workspace: string): string;
}

const NONE_SELECTED = 'the backend has several workspaces and none is selected. Pass --workspace, or set TF_WORKSPACE.';

export const organizationPath = (organization: string): string => `organizations/${encodeURIComponent(organization)}`;

export function remoteMapping({ settings }: BackendContext): WorkspaceMapping {
  const block = settings.block('workspaces');
  block?.allowOnly(['name', 'prefix']);
  const [name, prefix] = [block?.text('name'), block?.text('prefix')];
  if (name && !prefix) return onlyWorkspace(name, 'default');
  if (name || !prefix) throw new DoctorError('the backend\'s "workspaces" needs either "name" or "prefix"');
  return {
    async list(api, organization) {
      const found = await search(api, organization, { 'search[name]': prefix });
      return found.filter((each) => each.startsWith(prefix)).map((each) => each.slice(prefix.length));
    },
    remoteName(workspace) {
      if (workspace === 'default') throw new DoctorError(NONE_SELECTED);
      return workspace.startsWith(prefix) ? workspace : prefix + workspace;
    },
  };
}

export function cloudMapping(context: BackendContext): WorkspaceMapping {
  const { settings, env } = context;
  const block = settings.block('workspaces');
  block?.allowOnly(['name', 'tags', 'project']);
  const tagQuery = tagQueryOf(context);
  const name = block?.text('name') || (tagQuery ? undefined : env.TF_WORKSPACE);
  if (name && !tagQuery) return onlyWorkspace(name, name);
  if (name || !tagQuery) {
    throw new DoctorError('the cloud block\'s "workspaces" needs either "name" or "tags", or else TF_WORKSPACE');
  }
  const project = block?.text('project') || env.TF_CLOUD_PROJECT;
  return {
    async list(api, organization) {
      if (!project) return search(api, organization, tagQuery);
      const path = `${organizationPath(organization)}/projects`;
      const projects = await api.list(path, { 'filter[names]': project }, 'list the projects');
      const id = stringAt(
        projects.find((each) => attributeIn(each, 'name') === project),
        'id',
      );
      if (!id) throw new DoctorError(`${organization} has no project "${project}", or the token may not see it`);
      return search(api, organization, { ...tagQuery, 'filter[project][id]': id });
    },
    remoteName(workspace) {
      if (workspace === 'default') throw new DoctorError(NONE_SELECTED);
      return workspace;
    },
  };
}

/** Tags are a list of names, or a map of names to values. */
function tagQueryOf({ settings }: BackendContext): Record<string, string> | undefined {
  const block = settings.block('workspaces');
  const list = orElse(undefined, () => block?.list('tags'));
  const pairs = list ? [] : Object.entries(block?.map('tags') ?? {});
  const names = list?.filter(Boolean) ?? pairs.map(([name]) => name);
  if (names.length === 0) return undefined;
  const filters = pairs.flatMap(([name, value], index) => [
    [`filter[tagged][${index}][key]`, name],
    [`filter[tagged][${index}][value]`, value],
  ]);
  return { 'search[tags]': names.join(','), ...Object.fromEntries(filters) };
}

const onlyWorkspace = (name: string, shownAs: string): WorkspaceMapping => ({
  list: async () => [shownAs],
  remoteName(workspace) {
    if (workspace === 'default' || workspace === shownAs) return name;
    throw new DoctorError(`the backend has only the workspace "${shownAs}", and "${workspace}" is selected`);
  },
});

async function search(api: Api, organization: string, query: Record<string, string>): Promise<string[]> {
  const found = await api.list(`${organizationPath(organization)}/workspaces`, query, 'list the workspaces');
  return found.flatMap((workspace) => attributeIn(workspace, 'name') ?? []).sort();
}
