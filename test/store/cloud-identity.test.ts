import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { connect as azurerm } from '../../src/store/azurerm';
import { NotDirect, SignInFailed } from '../../src/store/direct/errors';
import { connect as gcs } from '../../src/store/gcs';
import { connect as hcp } from '../../src/store/hcp';
import { folder } from '../support/cli';
import { standIn } from '../support/loopback';
import { azureCliFolder, callerIn, entra } from '../support/rigs/entra';
import { cloudStorage } from '../support/rigs/gcs';
import { hcpTerraform } from '../support/rigs/hcp';
import {
  azureRows,
  envIn,
  googleCallerIn,
  googleRows,
  googleSignIn,
  hcpRows,
  serviceAccountKey,
} from '../support/rigs/identity-tables';
import { contextAt } from '../support/rigs/stand-in';

/** Gives a function that reads a state as a row describes, with every request sent to the stand-in. */
async function readerAt(answer, connect, base) {
  const server = await standIn(answer);
  afterAll(server.stop);
  beforeEach(() => server.requests.splice(0));
  const read = async ({ settings, env, files, ...rest }) => {
    const root = folder(files);
    const given = { settings: { ...base.settings, ...settings }, env: { ...base.env, ...envIn(root, env) } };
    return (await connect(contextAt(server, { ...base, ...rest, ...given, root }))).state('default').read();
  };
  return { read, requests: server.requests };
}

const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );
const origin = 'https://sign-in.test';

describe('azurerm', async () => {
  const { read, requests } = await readerAt(entra, azurerm, {
    settings: { storage_account_name: 'acct', container_name: 'states', key: 'k', use_azuread_auth: true },
    env: { PATH: azureCliFolder(), ARM_METADATA_HOST: 'sign-in.test' },
  });
  const app = { tenant_id: 'tenant', client_id: 'app' };

  test.each(azureRows({ origin }))('%s', async (_, row, who) => {
    await read(row);
    expect(callerIn(requests)).toBe(who);
  });

  test.each([
    ['terraform', 'acct.z1.blob.azure.test'],
    ['tofu', 'acct.blob.azure.test'],
  ])('with a key that is looked up, %s goes to %s', async (program, host) => {
    await read({ program, settings: { use_azuread_auth: false, resource_group_name: 'group' } });
    expect(requests.at(-1).url.host).toBe(host);
  });

  test.each([
    { settings: { ...app, client_certificate_path: 'app.pfx', client_secret: 'secret' } },
    { settings: { use_msi: true }, env: { IDENTITY_ENDPOINT: origin } },
    { settings: { endpoint: origin } },
    { settings: { environment: 'german' }, env: { ARM_METADATA_HOST: '' } },
  ])('leaves %j to the CLI', async (row) => {
    await expect(read(row)).rejects.toThrow(NotDirect);
  });

  test('a refused secret is tried once, is not quoted, and is not followed by another identity', async () => {
    const row = { settings: { ...app, client_secret: 'wrong-secret' }, run: new Map() };
    for (const error of await Promise.all([failureOf(read(row)), failureOf(read(row))])) {
      expect(error).toBeInstanceOf(SignInFailed);
      expect(error.message).toBe('cannot sign in to Azure: Entra ID refused with AADSTS7000215');
    }
    expect(requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
  });

  test.each([
    [{ env: { PATH: folder() } }, 'the Azure CLI (az) is not installed'],
    [{ settings: { use_cli: false } }, '"use_cli" is false'],
    [{ settings: { client_id: 'a', client_id_file_path: 'id' }, files: { id: 'b' } }, '"client_id" is given twice'],
    [{ settings: { use_azuread_auth: false } }, 'needs "resource_group_name"'],
    [{ settings: { storage_account_name: 'elsewhere.test/' } }, 'only letters and digits'],
  ])('says what is wrong with %j', async (row, cause) => {
    await expect(read(row)).rejects.toThrow(cause);
  });
});

describe('gcs', async () => {
  const storage = cloudStorage();
  const { read, requests } = await readerAt((request) => googleSignIn(request) ?? storage.answer(request), gcs, {
    settings: { bucket: 'states' },
    env: { GCE_METADATA_HOST: 'machine.test' },
  });

  test.each(googleRows({ origin }))('%s', async (_, row, who) => {
    await read(row);
    expect(googleCallerIn(requests)).toBe(who);
  });

  test.each([
    { settings: { credentials: '{"type": "external_account", "credential_source": {"environment_id": "aws1"}}' } },
    { settings: { credentials: '{"type": "service_account", "universe_domain": "example.test"}' } },
    { settings: { universe_domain: 'example.test' } },
    { env: { STORAGE_EMULATOR_HOST: 'emulator.test' } },
  ])('leaves %j to the CLI', async (row) => {
    await expect(read(row)).rejects.toThrow(NotDirect);
  });

  test('a refused key is tried once, and is not followed by another identity', async () => {
    const row = { settings: { credentials: serviceAccountKey('revoked', origin) }, run: new Map() };
    for (const error of await Promise.all([failureOf(read(row)), failureOf(read(row))])) {
      expect(error).toBeInstanceOf(SignInFailed);
      expect(error.message).toBe('cannot sign in to Google Cloud: the credentials were refused with invalid_grant');
    }
    expect(requests).toHaveLength(1);
  });

  test.each([
    { settings: { credentials: '{"private_key": "hunter2' } },
    { settings: { credentials: '{"type": "service_account", "private_key": "hunter2"}' } },
    { env: { GOOGLE_APPLICATION_CREDENTIALS: 'hunter2.json' } },
    { settings: { access_token: 'expired' } },
  ])('fails to sign in with %j, without quoting it', async (row) => {
    const error = await failureOf(read(row));
    expect(error).toBeInstanceOf(SignInFailed);
    expect(error.message).not.toContain('hunter2');
  });

  test("bills the credentials' quota project", async () => {
    const key = { ...JSON.parse(serviceAccountKey('app', origin)), quota_project_id: 'billed' };
    await read({ settings: { credentials: JSON.stringify(key) } });
    expect(requests.at(-1).headers['x-goog-user-project']).toBe('billed');
  });
});

describe('HCP Terraform', async () => {
  const server = hcpTerraform();
  server.create('app');
  const { read, requests } = await readerAt(server.answer, hcp, {
    type: 'cloud',
    settings: { hostname: 'tfe-1.example.test', organization: 'acme', workspaces: { name: 'app' } },
  });

  test.each(hcpRows())('%s', async (_, row, token) => {
    await read(row);
    expect(requests.at(-1).headers.authorization).toBe(`Bearer ${token}`);
  });

  test('a host block takes the place of discovery', async () => {
    const block = 'host "tfe-1.example.test" {\n  services = { "tfe.v2" = "https://inside.test/api/v2" }\n}\n';
    await read({ settings: { token: 'set' }, files: { '.terraformrc': block } });
    expect(new Set(requests.map(({ url }) => url.host))).toEqual(new Set(['inside.test']));
  });

  test.each(['credentials_helper "vault" {}', 'credentials "tfe-1.example.test" {'])(
    'leaves %s to the CLI',
    async (text) => {
      await expect(read({ files: { '.terraformrc': text } })).rejects.toThrow(NotDirect);
    },
  );

  test('says how to give a token', async () => {
    await expect(read({})).rejects.toThrow('`terraform login tfe-1.example.test`, or set TF_TOKEN_tfe__1_example_test');
    await expect(read({ settings: { token: 'expired' } })).rejects.toThrow(SignInFailed);
  });
});
