import { setTimeout as sleep } from 'node:timers/promises';
import { DoctorError } from '../../support/errors';
import { type Json, listAt, stringAt, valueAt } from '../../support/json';
import type { Lock, Reading, RemoteState } from '../direct/backend';
import { unexpectedStatus } from '../direct/http-client';
import type { LockInfo } from '../direct/lock-info';
import type { LockHolder } from '../lock-holder';
import { LockHeld, type StoredVersion, Unwritten } from '../store';
import { type Api, attributeIn, documentIn } from './api';
import { addStateVersion, PENDING_PAUSES } from './state-version';
import { organizationPath } from './workspaces';

interface VersionReading extends Reading {
  readonly isEncryptedByCustomer: boolean;
}

export function workspaceState(api: Api, organization: string, name: string): RemoteState<VersionReading> {
  const fullName = `${organization}/${name}`;
  let knownId: string | undefined;

  async function describe(query: Record<string, string> = {}): Promise<Json> {
    const response = await api.get(`${organizationPath(organization)}/workspaces/${encodeURIComponent(name)}`, query);
    // The server answers alike in both cases, so this cannot be taken for a root that was never applied.
    if (response.status === 404)
      throw new DoctorError(`${api.host} has no workspace ${fullName}, or the token may not see it`);
    const document = documentIn(response, `read the workspace ${fullName}`);
    knownId = stringAt(document, 'data', 'id');
    return document;
  }

  const workspaceId = async (): Promise<string> => knownId ?? String(stringAt(await describe(), 'data', 'id'));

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

  async function heldLock(): Promise<LockHolder | undefined> {
    const document = await describe({ include: 'locked_by' });
    if (valueAt(document, 'data', 'attributes', 'locked') !== true) return undefined;
    const holderId = stringAt(document, 'data', 'relationships', 'locked-by', 'data', 'id');
    const holder = listAt(document, 'included').find((each) => stringAt(each, 'id') === holderId);
    return { id: fullName, who: attributeIn(holder, 'username') ?? attributeIn(holder, 'name') ?? holderId };
  }

  const lockReason = async (): Promise<string | undefined> =>
    attributeIn(valueAt(await describe(), 'data'), 'locked-reason');

  /** The lock has no id, and one token can release all of its locks. So the reason tells ours from the others. */
  async function lock(info: LockInfo): Promise<Lock> {
    const reason = `Locked by tfdoctor (${info.ID})`;
    const actions = `workspaces/${await workspaceId()}/actions`;
    const response = await api.post(`${actions}/lock`, { type: '', attributes: { reason } }, { isRepeatable: true });
    if (response.status === 409) {
      if (!response.wasRepeated || (await lockReason()) !== reason) throw new LockHeld((await heldLock()) ?? {});
    } else if (response.status >= 300) throw unexpectedStatus(`lock ${fullName}`, response);

    async function release(): Promise<void> {
      for (const pause of PENDING_PAUSES) {
        if (((await lockReason()) ?? reason) !== reason) return;
        const answer = await api.post(`${actions}/unlock`, undefined, { isRepeatable: true });
        const isPending = answer.body.includes('latest state version is still pending');
        // 409 means that it is not locked, or locked by someone else.
        if (!isPending && (answer.status < 300 || answer.status === 409)) return;
        if (!isPending) throw unexpectedStatus(`unlock ${fullName}`, answer);
        await sleep(pause);
      }
      throw new DoctorError(`cannot unlock ${fullName}: its latest state version is still pending`);
    }
    return { id: fullName, release };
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
    lock,
    heldLock,
    earlierVersions,
  };
}
