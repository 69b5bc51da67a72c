// The http backend, which GitLab serves too.
import { withoutPathToken } from '../../support/credentials';
import type { Connect, Reading, RemoteState } from '../direct/backend';
import { isRefusal, statusText, unexpectedStatus } from '../direct/http-client';
import { Unwritten } from '../store';
import { gitlabVersions, isGitlab } from './gitlab';
import { takeLock } from './lock';
import { type Server, serverOf } from './server';

const CREDENTIAL = /(^|[_-])(token|password|secret|sig|signature|api[_-]?key|authorization|cookie)$/i;

export const connect: Connect = async (context) => {
  const server = serverOf(context);
  return { workspaces: async () => ['default'], state: () => httpState(server) };
};

function httpState(server: Server): RemoteState {
  const { address, locking } = server;
  const read = (): Promise<Reading | undefined> => server.get(address);
  return {
    identity: [address.origin, withoutPathToken(address.pathname), ...selectorsOf(server)],
    sharesKey: selectorsOf(server).length > 0,
    hasPrecondition: false,
    read,
    lock: locking && ((info) => takeLock(server, locking, info)),
    async write(bytes, _replaced, lock) {
      const url = new URL(address);
      if (lock) url.search = [url.search, `ID=${lock.id}`].filter(Boolean).join('&');
      // A retry is safe only under a lock. Without one, it could overwrite someone else's write.
      const response = await server.send({ method: server.updateMethod, url }, bytes, Boolean(lock));
      if ([200, 201, 204].includes(response.status)) return;
      // GitLab refuses a serial that it already has, which is so if the first try did arrive.
      if (response.wasRepeated && (await read())?.bytes.equals(bytes)) return;
      if (!isRefusal(response)) throw unexpectedStatus('write the state', response);
      throw new Unwritten(`the server refused the write with ${statusText(response)}. Nothing was written.`);
    },
    earlierVersions: isGitlab(address) ? () => gitlabVersions(server) : undefined,
  };
}

/** A server may choose the state by any of these. Credentials are left out, since they change from time to time. */
const selectorsOf = ({ address, headers }: Server): string[] =>
  [...address.searchParams, ...Object.entries(headers)]
    .filter(([name]) => !CREDENTIAL.test(name))
    .map((pair) => pair.join('='))
    .sort();
