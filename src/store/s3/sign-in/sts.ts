import { readFileSync } from 'node:fs';
import type { Credentials, STSServiceException } from '@aws-sdk/client-sts';
import { causeOf, DoctorError } from '../../../support/errors';
import type { BackendContext } from '../../direct/backend';
import { signInFailed } from '../failures';
import type { ServiceAddress } from '../services';
import type { Keys } from './plan';
import type { Role, WebIdentity } from './roles';
import { clientOptions } from './sdk-client';
import { AssumeRoleCommand, AssumeRoleWithWebIdentityCommand, GetCallerIdentityCommand, STSClient } from './sts-sdk';

export function stsAt(address: ServiceAddress, context: BackendContext) {
  // A web identity signs nothing, and the empty keys keep the SDK from looking for others.
  const client = (keys: Keys = { accessKeyId: '', secretAccessKey: '' }): STSClient =>
    new STSClient({ ...clientOptions(address, context), credentials: { ...keys } });
  return {
    async assume(role: Role, keys: Keys): Promise<Keys> {
      const command = new AssumeRoleCommand(withSessionName(role));
      return keysOf(await client(keys).send(command).catch(cannotAssume(role)));
    },
    async assumeWithWebIdentity({ role, token, tokenFile = '' }: WebIdentity): Promise<Keys> {
      const WebIdentityToken = token ?? readToken(tokenFile);
      const command = new AssumeRoleWithWebIdentityCommand({ ...withSessionName(role), WebIdentityToken });
      return keysOf(await client().send(command).catch(cannotAssume(role)));
    },
    async accountOf(keys: Keys): Promise<string> {
      const identity = client(keys).send(new GetCallerIdentityCommand());
      return (await identity.catch(fails('its account could not be found out'))).Account ?? '';
    },
  };
}

const withSessionName = (role: Role) => ({
  ...role,
  RoleSessionName: role.RoleSessionName || `tfdoctor-${Date.now()}`,
});

/** The SDK's own message may hold a token. */
const answerIn = (error: unknown): string => {
  const { name, $metadata } = error as STSServiceException;
  return [$metadata?.httpStatusCode, /^[\w.]{1,60}$/.test(name) && name].filter(Boolean).join(' ');
};

const fails =
  (what: string) =>
  (error: unknown): never => {
    throw signInFailed(`${what}: ${error instanceof DoctorError ? error.message : `STS answered ${answerIn(error)}.`}`);
  };

const cannotAssume = ({ RoleArn }: Role) => fails(`the role ${RoleArn} could not be assumed`);

function readToken(file: string): string {
  try {
    return readFileSync(file, 'utf8').trim();
  } catch (error) {
    throw signInFailed(`the web identity token in ${file} could not be read: ${causeOf(error)}.`);
  }
}

function keysOf({ Credentials: given }: { Credentials?: Credentials }): Keys {
  if (!given?.AccessKeyId || !given.SecretAccessKey) throw signInFailed('STS gave no credentials.');
  const { AccessKeyId, SecretAccessKey, SessionToken, Expiration } = given;
  return {
    accessKeyId: AccessKeyId,
    secretAccessKey: SecretAccessKey,
    sessionToken: SessionToken,
    expiration: Expiration,
  };
}
