// Adds a state version to a workspace that we have locked.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { childrenOf, spanAt, textOf } from '../../state/json-spans';
import type { State } from '../../state/model';
import { parseState } from '../../state/parse';
import { DoctorError } from '../../support/errors';
import { stringAt, valueAt } from '../../support/json';
import { PreconditionFailed } from '../direct/errors';
import { isRefusal, unexpectedStatus } from '../direct/http-client';
import { Unwritten } from '../store';
import { type Api, attributeIn, documentIn } from './api';

/** The pauses, in milliseconds, while the server takes in an upload. Half a minute in all. */
export const PENDING_PAUSES = [100, 200, 400, 800, 1500, 3000, 4000, 5000, 5000, 5000, 5000];

export async function addStateVersion(api: Api, workspaceId: string, bytes: Buffer): Promise<void> {
  const state = parseState(bytes, 'the result');
  if (state.serial > Number.MAX_SAFE_INTEGER) throw new Unwritten('the serial is too large to be sent exactly');
  const attributes = {
    serial: Number(state.serial),
    lineage: state.lineage,
    md5: createHash('md5').update(bytes).digest('hex'),
    force: false,
    'json-state-outputs': Buffer.from(outputsOf(state)).toString('base64'),
  };
  const create = (more: Record<string, string>) =>
    api.post(
      `workspaces/${workspaceId}/state-versions`,
      { data: { type: 'state-versions', attributes: { ...attributes, ...more } } },
      { isRepeatable: false },
    );

  let response = await create({});
  // Older servers have no upload URL, and take the state in the request itself.
  const isInline = response.status >= 400 && response.body.includes('param is missing or the value is empty: state');
  if (isInline) response = await create({ state: bytes.toString('base64') });
  const action = 'create a state version';
  if (response.status === 409) throw new PreconditionFailed();
  if (isRefusal(response)) throw new Unwritten(unexpectedStatus(action, response).message);
  const version = valueAt(documentIn(response, action), 'data');

  if (!isInline) {
    const url = attributeIn(version, 'hosted-state-upload-url');
    if (!url) throw new DoctorError(`${api.host} gave no address to upload the state to`);
    const uploaded = await api.upload(url, bytes);
    if (uploaded.status >= 300) throw unexpectedStatus('upload the state', uploaded);
  }
  await untilCurrent(api, stringAt(version, 'id'));
}

async function untilCurrent(api: Api, id: string | undefined): Promise<void> {
  for (const pause of PENDING_PAUSES) {
    const version = valueAt(documentIn(await api.get(`state-versions/${id}`), 'read the new state version'), 'data');
    if (attributeIn(version, 'status') !== 'pending') return;
    await sleep(pause);
  }
  throw new DoctorError(`the state was uploaded, but ${api.host} has not yet made it the current one`);
}

/** Other workspaces read the outputs from this. Values are copied as they are spelled, so large numbers stay exact. */
function outputsOf({ bytes, spans }: State): string {
  const outputs = spans.get('outputs');
  const members = (outputs ? childrenOf(bytes, outputs) : []).map((output) => {
    const field = (name: string, absent: string): string => {
      const span = spanAt(bytes, output.value, [name]);
      return `"${name}":${span ? textOf(bytes, span) : absent}`;
    };
    return `${JSON.stringify(output.step)}:{${field('sensitive', 'false')},${field('value', 'null')},${field('type', 'null')}}`;
  });
  return `{${members.join(',')}}`;
}
