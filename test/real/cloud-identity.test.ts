// The real programs and the built command sign in as the tables of identities say, over TLS and through a proxy.
import { afterAll, describe, expect, test } from 'vitest';
import { terraform, tofu } from '../support/binaries';
import { exec, folder, tfdoctor } from '../support/cli';
import { standIn } from '../support/loopback';
import { azureCliFolder, callerIn, entra } from '../support/rigs/entra';
import { cloudStorage } from '../support/rigs/gcs';
import { hcpTerraform } from '../support/rigs/hcp';
import { azureRows, envIn, googleCallerIn, googleRows, googleSignIn, hcpRows } from '../support/rigs/identity-tables';
import { selfSigned, tunnel } from '../support/rigs/stand-in';
import { stateText } from '../support/states';

const HOSTS = ['acct.blob.azure.test', 'acct.z1.blob.azure.test', 'tfe-1.example.test'];
const tls = selfSigned(...HOSTS);

/** Gives a function that runs `init` and `tfdoctor check` as a row describes, and gives the requests of each. */
async function initAt(answer, serverTls) {
  const server = await standIn(answer, serverTls);
  const proxy = await tunnel(Object.fromEntries(HOSTS.map((host) => [host, server.port])));
  afterAll(() => {
    server.stop();
    proxy.stop();
  });
  async function init(type, settings, { program, files, ...row }, moreEnv) {
    const backend = { [type]: { ...settings, ...row.settings } };
    const cwd = folder({ ...files, 'main.tf.json': JSON.stringify({ terraform: { backend } }) });
    const env = { HOME: cwd, HTTPS_PROXY: proxy.url, SSL_CERT_FILE: tls.certFile, ...moreEnv, ...envIn(cwd, row.env) };
    const { code, stderr } = await exec(program === 'tofu' ? tofu() : terraform(), ['init', '-no-color'], { cwd, env });
    const requests = server.requests.splice(0);
    expect(code, stderr).toBe(0);
    const ours = await tfdoctor(['check', ...(program === 'tofu' ? ['--binary', 'tofu'] : [])], { cwd, env });
    expect(ours.code, ours.stderr + ours.stdout).toBe(0);
    return [requests, server.requests.splice(0)];
  }
  return { init, host: server.host };
}

describe('azurerm', async () => {
  const text = stateText([]);
  const emptyState = [200, text, { etag: '"1"', 'content-length': text.length }];
  const isBlob = ({ url }) => url.pathname === '/states/k';
  const { init, host } = await initAt((request) => (isBlob(request) ? emptyState : entra(request)), tls);
  const settings = {
    metadata_host: host,
    storage_account_name: 'acct',
    container_name: 'states',
    key: 'k',
    use_azuread_auth: true,
  };
  // OpenTofu asks Microsoft's own server about any other that it is to sign in with.
  const rows = azureRows({ origin: `https://${host}` }).filter(([, { program }]) => program !== 'tofu');

  test.each(rows)('%s', async (_, row, who) => {
    expect((await init('azurerm', settings, row, { PATH: azureCliFolder() })).map(callerIn)).toEqual([who, who]);
  });
});

describe.each(['terraform', 'tofu'])('gcs with %s', async (program) => {
  const storage = cloudStorage();
  const { init, host } = await initAt((request) => googleSignIn(request) ?? storage.answer(request));
  const settings = { bucket: 'states', storage_custom_endpoint: `http://${host}/storage/v1/` };
  const rows = googleRows({ origin: `http://${host}` }).filter(([, { hasFixedHost }]) => !hasFixedHost);

  test.each(rows)('%s', async (_, row, who) => {
    const runs = await init('gcs', settings, { ...row, program }, { GCE_METADATA_HOST: host });
    expect(runs.map(googleCallerIn)).toEqual([who, who]);
  });
});

describe('HCP Terraform', async () => {
  const hcp = hcpTerraform();
  hcp.create('app');
  const { init } = await initAt(hcp.answer, tls);
  const settings = { hostname: 'tfe-1.example.test', organization: 'acme', workspaces: { name: 'app' } };

  test.each(hcpRows())('%s', async (_, row, token) => {
    for (const requests of await init('remote', settings, row))
      expect(requests.at(-1).headers.authorization).toBe(`Bearer ${token}`);
  });
});
