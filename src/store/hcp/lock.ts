// A workspace's lock has no id, and a token can release any lock that it took. So the reason tells ours from the others.
import { setTimeout as sleep } from 'node:timers/promises';
import { DoctorError } from '../../support/errors';
import { type Json, listAt, parseJson, stringAt, valueAt } from '../../support/json';
import type { Lock } from '../direct/backend';
import { LockMayRemain, lockUnanswered } from '../direct/errors';
import { isRefusal, unexpectedStatus } from '../direct/http-client';
import type { LockInfo } from '../direct/lock-info';
import type { LockHolder } from '../lock-holder';
import { LockHeld } from '../store';
import { type Api, attributeIn, documentIn } from './api';
import { PENDING_PAUSES } from './state-version';

export interface Workspace {
  readonly api: Api;
  readonly id: string;
  /** ORGANIZATION/NAME, which is what `force-unlock` takes. */
  readonly fullName: string;
}

export async function takeLock(workspace: Workspace, info: LockInfo): Promise<Lock> {
  const { api, id, fullName } = workspace;
  const reason = `Locked by tfdoctor (${info.ID})`;
  // The API's description has the reason at the top, and Terraform sends it among the attributes.
  const body = { reason, data: { type: '', attributes: { reason } } };
  const response = await api
    .post(`workspaces/${id}/actions/lock`, body, { isRepeatable: true })
    .catch(lockUnanswered(fullName));
  const lockWith = (recorded: string | undefined): Lock => ({
    id: fullName,
    release: () => release(workspace, recorded),
  });
  if (response.status < 300) return lockWith(reasonIn(parseJson(response.body.toString())));
  if (response.status === 409) {
    // An earlier try may have taken it although its answer was lost.
    const current = response.wasRepeated ? await describe(workspace).then(reasonIn, () => undefined) : undefined;
    if (current === reason) return lockWith(reason);
    if (current || !response.wasRepeated) throw new LockHeld((await heldLock(workspace)) ?? {});
  }
  const failure = unexpectedStatus(`lock ${fullName}`, response);
  throw isRefusal(response) ? failure : new LockMayRemain(failure.message, fullName);
}

/** `reason` is the one that the server recorded, which need not be the one that was sent. Older servers give none. */
async function release(workspace: Workspace, reason: string | undefined): Promise<void> {
  const { api, id, fullName } = workspace;
  for (const pause of PENDING_PAUSES) {
    if (reason && (reasonIn(await describe(workspace)) ?? reason) !== reason) return;
    const response = await api.post(`workspaces/${id}/actions/unlock`, undefined, { isRepeatable: true });
    if (!response.body.includes('latest state version is still pending')) {
      // 409 means that it is not locked, or locked by someone else.
      if (response.status < 300 || response.status === 409) return;
      throw unexpectedStatus(`unlock ${fullName}`, response);
    }
    await sleep(pause);
  }
  throw new DoctorError(`cannot unlock ${fullName}: its latest state version is still pending.`);
}

export async function heldLock(workspace: Workspace): Promise<LockHolder | undefined> {
  const document = await describe(workspace, { include: 'locked_by' });
  if (valueAt(document, 'data', 'attributes', 'locked') !== true) return undefined;
  const holderId = stringAt(document, 'data', 'relationships', 'locked-by', 'data', 'id');
  const holder = listAt(document, 'included').find((each) => stringAt(each, 'id') === holderId);
  return { id: workspace.fullName, who: attributeIn(holder, 'username') ?? attributeIn(holder, 'name') ?? holderId };
}

const reasonIn = (document: Json | undefined): string | undefined =>
  attributeIn(valueAt(document, 'data'), 'locked-reason');

const describe = async ({ api, id, fullName }: Workspace, query?: Record<string, string>): Promise<Json> =>
  documentIn(await api.get(`workspaces/${id}`, query), `read the lock of ${fullName}`);
