// A workspace's lock has no id, and a token can release any lock that it took. So the reason tells ours from the others.
import { setTimeout as sleep } from 'node:timers/promises';
import { DoctorError } from '../../support/errors';
import { type Json, listAt, stringAt, valueAt } from '../../support/json';
import { shellWord } from '../../support/quote';
import type { Lock } from '../direct/backend';
import { NoAnswer } from '../direct/errors';
import { unexpectedStatus } from '../direct/http-client';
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
  const mayRemain = ({ message }: DoctorError): DoctorError =>
    new DoctorError(
      `${message} The lock may have been taken. If so, \`force-unlock ${shellWord(fullName)}\` clears it.`,
    );
  const response = await api
    .post(`workspaces/${id}/actions/lock`, { type: '', attributes: { reason } }, { isRepeatable: true })
    .catch((error) => Promise.reject(error instanceof NoAnswer && error.mayHaveArrived ? mayRemain(error) : error));
  if (response.status === 409) {
    // An earlier try may have taken it although its answer was lost.
    const isOurs = response.wasRepeated && (await reasonOfLock(workspace)) === reason;
    if (!isOurs) throw new LockHeld((await heldLock(workspace)) ?? {});
  } else if (response.status >= 300) {
    const failure = unexpectedStatus(`lock ${fullName}`, response);
    throw response.status >= 500 ? mayRemain(failure) : failure;
  }
  return { id: fullName, release: () => release(workspace, reason) };
}

async function release(workspace: Workspace, reason: string): Promise<void> {
  const { api, id, fullName } = workspace;
  for (const pause of PENDING_PAUSES) {
    // Older servers do not give the reason.
    if (((await reasonOfLock(workspace)) ?? reason) !== reason) return;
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

const reasonOfLock = async (workspace: Workspace): Promise<string | undefined> =>
  attributeIn(valueAt(await describe(workspace), 'data'), 'locked-reason');

const describe = async ({ api, id, fullName }: Workspace, query?: Record<string, string>): Promise<Json> =>
  documentIn(await api.get(`workspaces/${id}`, query), `read the lock of ${fullName}`);
