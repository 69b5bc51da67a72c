// As much of HCP Terraform as Terraform, OpenTofu and we use: one organization, local runs, and short pages.
import { createHash } from 'node:crypto';
import { standIn } from '../loopback';
import { selfSigned } from './stand-in';

const PAGE_SIZE = 2;
const HEADERS = { 'content-type': 'application/vnd.api+json', 'tfp-api-version': '2.6' };
const document = (data, more) => [200, { data, ...more }, HEADERS];
const refusal = (status, detail = 'not found') => [
  status,
  { errors: [{ status: `${status}`, title: detail, detail }] },
];

export function hcpTerraform({ takesUploads = true } = {}) {
  const [workspaces, versions] = [[], []];
  const named = (name) => workspaces.find((workspace) => workspace.name === name);
  const current = (workspace) => versions.findLast((version) => version.workspace === workspace && version.bytes);

  function create(name, fields) {
    if (!named(name)) workspaces.push({ id: `ws-${workspaces.length}`, name, tags: {}, ...fields });
    return named(name);
  }

  function addVersion(workspace, fields) {
    versions.push({ id: `sv-${versions.length}`, workspace, ...fields });
    return versions.at(-1);
  }

  const workspaceData = (workspace) => ({
    id: workspace.id,
    type: 'workspaces',
    attributes: {
      name: workspace.name,
      locked: Boolean(workspace.lock),
      'locked-reason': workspace.lock?.reason ?? null,
      'execution-mode': workspace.mode ?? 'local',
      'terraform-version': 'latest',
      permissions: { 'can-read-state-versions': !workspace.hidesState },
    },
    relationships: workspace.lock && { 'locked-by': { data: { id: 'user-1', type: 'users' } } },
  });

  const versionData = ({ id, bytes, more }, { origin }) => ({
    id,
    type: 'state-versions',
    attributes: {
      status: bytes ? 'finalized' : 'pending',
      'created-at': '2026-01-01T00:00:00.000Z',
      'hosted-state-download-url': `${origin}/api/v2/state-versions/${id}/download`,
      'hosted-state-upload-url': `${origin}/archive/${id}`,
      'hosted-json-state-upload-url': `${origin}/archive/json`,
      ...more,
    },
  });

  function paged(items, { searchParams }) {
    const [page, pages] = [Number(searchParams.get('page[number]') ?? 1), Math.ceil(items.length / PAGE_SIZE)];
    const pagination = { 'current-page': page, 'total-pages': pages, 'next-page': page < pages ? page + 1 : null };
    return document(items.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE), { meta: { pagination } });
  }

  const fits = (query) => (workspace) =>
    workspace.name.includes(query.get('search[name]') ?? '') &&
    (query.get('search[tags]')?.split(',') ?? []).every((tag) => tag in workspace.tags) &&
    workspace.tags[query.get('filter[tagged][0][key]')] === (query.get('filter[tagged][0][value]') ?? undefined) &&
    [null, workspace.project].includes(query.get('filter[project][id]'));

  function inWorkspace(workspace, action, { url, body }) {
    const attributes = body.length > 0 ? JSON.parse(body).data.attributes : {};
    if (action === 'current-state-version') {
      return current(workspace) && !workspace.hidesState
        ? document(versionData(current(workspace), url))
        : refusal(404);
    }
    if (action === 'state-versions') {
      if (!workspace.lock) return refusal(409, 'The workspace must be locked');
      if (!takesUploads && !attributes.state) return refusal(400, 'param is missing or the value is empty: state');
      const bytes = attributes.state && Buffer.from(attributes.state, 'base64');
      return document(versionData(addVersion(workspace, { attributes, bytes }), url));
    }
    if (action.startsWith('actions/')) {
      const locks = action === 'actions/lock';
      if (locks === Boolean(workspace.lock)) return refusal(409, locks ? 'already locked' : 'already unlocked');
      const latest = versions.findLast((version) => version.workspace === workspace);
      if (action === 'actions/unlock' && latest && !latest.bytes) {
        return refusal(400, 'The latest state version is still pending');
      }
      workspace.lock = locks ? attributes : undefined;
    } else if (action) return refusal(404);
    const included = [{ id: 'user-1', type: 'users', attributes: { username: 'ci' } }];
    return document(workspaceData(workspace), url.searchParams.has('include') && { included });
  }

  function answer(request) {
    const { method, url, headers, body } = request;
    const query = url.searchParams;
    if (url.pathname === '/.well-known/terraform.json') return [200, { 'tfe.v2': '/api/v2/', 'tfe.v2.1': '/api/v2/' }];
    const [kind, id, ...rest] = url.pathname.replace(/^\/(api\/v2\/)?/, '').split('/');
    const version = versions.find((each) => each.id === id);
    if (kind === 'archive') {
      if (version && version.attributes.md5 !== createHash('md5').update(body).digest('hex')) return [412];
      if (version) version.bytes = body;
      return [200];
    }
    if (kind === 'ping') return [204, '', HEADERS];
    if (!headers.authorization || headers.authorization === 'Bearer expired') return refusal(401, 'unauthorized');
    if (method !== 'GET' && headers.authorization === 'Bearer reader') return refusal(404);
    if (kind === 'state-versions' && !id) {
      const own = versions.filter(({ workspace }) => workspace.name === query.get('filter[workspace][name]'));
      return paged(own.map((each) => versionData(each, url)).reverse(), url);
    }
    if (kind === 'state-versions') return rest[0] ? [200, version.bytes] : document(versionData(version, url));
    if (kind === 'workspaces')
      return inWorkspace(
        workspaces.find((each) => each.id === id),
        rest.join('/'),
        request,
      );
    if (kind !== 'organizations' || id !== 'acme') return refusal(404);
    if (rest[0] === 'entitlement-set')
      return document({ id, type: 'entitlement-sets', attributes: { operations: false } });
    if (rest[0] === 'projects') return paged([{ id: 'prj-1', type: 'projects', attributes: { name: 'Core' } }], url);
    if (!rest[1]) return paged(workspaces.filter(fits(query)).map(workspaceData), url);
    return named(rest[1]) ? inWorkspace(named(rest[1]), '', request) : refusal(404);
  }

  const put = (name, text, more) => addVersion(create(name), { bytes: Buffer.from(text), more });
  return { answer, create, named, put, current: (name) => current(named(name)) };
}

export async function hcpRig(type) {
  const [hcp, tls] = [hcpTerraform(), selfSigned()];
  const server = await standIn(hcp.answer, tls);
  return {
    type,
    env: { SSL_CERT_FILE: tls.certFile },
    readOnly: { settings: { token: 'reader' } },
    settings(name) {
      hcp.create(name);
      return { hostname: server.host, organization: 'acme', token: 'made-up-writer', workspaces: { name } };
    },
    workspace: (name) => (type === 'cloud' ? name : 'default'),
    put: hcp.put,
    get: (name) => hcp.current(name)?.bytes.toString(),
    isLocked: (name) => Boolean(hcp.named(name).lock),
    hasVersions: true,
    hasHeldLock: true,
    hcp,
    stop: server.stop,
  };
}
