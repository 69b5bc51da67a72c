// The http backend, which GitLab serves too.
import type { Connect, Reading, RemoteState } from '../direct/backend';
import { statusText, unexpectedStatus } from '../direct/http-client';
import { Unwritten } from '../store';
import { gitlabVersions, isGitlab } from './gitlab';
import { takeLock } from './lock';
import { type Server, serverOf } from './server';

export const connect: Connect = async (context) => {
  const server = serverOf(context);
  return { workspaces: async () => ['default'], state: () => httpState(server) };
};

function httpState(server: Server): RemoteState {
  const { address, locking } = server;
  const read = (): Promise<Reading | undefined> => server.get(address);
  return {
    identity: identityOf(address),
    sharesKey: address.search !== '',
    hasPrecondition: false,
    read,
    lock: locking && ((info) => takeLock(server, locking, info)),
    async write(bytes, _replaced, lock) {
      const url = new URL(address);
      if (lock) url.search = [url.search, `ID=${lock.id}`].filter(Boolean).join('&');
      // Only under a lock is it sure that a second try overwrites nothing but the first.
      const response = await server.send({ method: server.updateMethod, url }, bytes, Boolean(lock));
      if ([200, 201, 204].includes(response.status)) return;
      // GitLab refuses a serial that it already has, which is so if the first try did arrive.
      if (response.wasRepeated && (await read())?.bytes.equals(bytes)) return;
      if (response.status >= 500 || response.wasRepeated) throw unexpectedStatus('write the state', response);
      throw new Unwritten(`the server refused the write with ${statusText(response)}. Nothing was written.`);
    },
    earlierVersions: isGitlab(address) ? () => gitlabVersions(server) : undefined,
  };
}

/** A credential in the query changes from time to time, and the state's backups must still be found. */
function identityOf(address: URL): string[] {
  const query = [...address.searchParams].filter(([name]) => !/token|secret|password|sig(nature)?$/i.test(name));
  return [address.origin, address.pathname, ...query.map((pair) => pair.join('=')).sort()];
}
