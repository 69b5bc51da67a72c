import { DoctorError } from '../../support/errors';
import { type Json, stringAt, valueAt } from '../../support/json';
import type { Reading, RemoteState } from '../direct/backend';
import { unexpectedStatus } from '../direct/http-client';
import { type StoredVersion, Unwritten } from '../store';
import { type Api, attributeIn, documentIn } from './api';
import { heldLock, takeLock, type Workspace } from './lock';
import { addStateVersion } from './state-version';
import { organizationPath } from './workspaces';

interface VersionReading extends Reading {
  readonly isEncryptedByCustomer: boolean;
}

export function workspaceState(api: Api, organization: string, name: string): RemoteState<VersionReading> {
  const fullName = `${organization}/${name}`;
  let knownId: string | undefined;

  async function describe(): Promise<Json> {
    const response = await api.get(`${organizationPath(organization)}/workspaces/${encodeURIComponent(name)}`);
    // The server gives 404 both for a missing workspace and for one that the token may not see. Neither means "no state
    // yet".
    if (response.status === 404)
      throw new DoctorError(`${api.host} has no workspace ${fullName}, or the token may not see it`);
    const document = documentIn(response, `read the workspace ${fullName}`);
    knownId = stringAt(document, 'data', 'id');
    return document;
  }

  const workspaceId = async (): Promise<string> => knownId ?? String(stringAt(await describe(), 'data', 'id'));

  const locking = async (): Promise<Workspace> => ({ api, id: await workspaceId(), fullName });

  async function currentVersion(): Promise<Json | undefined> {
    const response = await api.get(`workspaces/${await workspaceId()}/current-state-version`);
    if (response.status !== 404) return valueAt(documentIn(response, 'read the current state version'), 'data');
    const workspace = valueAt(await describe(), 'data');
    const isHidden =
      valueAt(workspace, 'relationships', 'current-state-version', 'data') ||
      valueAt(workspace, 'attributes', 'permissions', 'can-read-state-versions') === false;
    if (isHidden) throw new DoctorError(`the token may not read the state of ${fullName}`);
    return undefined;
  }

  async function download(version: Json): Promise<Buffer> {
    const url = attributeIn(version, 'hosted-state-download-url');
    if (!url) throw new DoctorError(`${api.host} does not offer the state of ${fullName} for download`);
    const response = await api.get(url);
    if (response.status !== 200) throw unexpectedStatus('download the state', response);
    return response.body;
  }

  async function earlierVersions(): Promise<StoredVersion[]> {
    const query = { 'filter[organization][name]': organization, 'filter[workspace][name]': name };
    const currentId = stringAt(await currentVersion(), 'id');
    return (await api.list('state-versions', query, 'list the state versions'))
      .filter((version) => (attributeIn(version, 'status') ?? 'finalized') === 'finalized')
      .map((version) => ({
        id: String(stringAt(version, 'id')),
        time: attributeIn(version, 'created-at'),
        read: () => download(version),
      }))
      .filter(({ id }) => id !== currentId);
  }

  return {
    identity: [api.host, organization, name],
    hasPrecondition: false,
    async read() {
      const version = await currentVersion();
      if (!version) return undefined;
      const isEncryptedByCustomer = Boolean(attributeIn(version, 'encrypted-state-download-url'));
      return { bytes: await download(version), isEncryptedByCustomer };
    },
    async write(bytes, { isEncryptedByCustomer }) {
      // What such a workspace offers for download has its secrets taken out.
      if (isEncryptedByCustomer)
        throw new Unwritten(`${fullName} is encrypted with your own key, so it cannot be written`);
      await addStateVersion(api, await workspaceId(), bytes);
    },
    runsRemotely: async () => attributeIn(valueAt(await describe(), 'data'), 'execution-mode') !== 'local',
    lock: async (info) => takeLock(await locking(), info),
    heldLock: async () => heldLock(await locking()),
    earlierVersions,
  };
}
