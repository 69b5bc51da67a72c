// Azurite, reached as a cloud of its own: through a metadata host, a proxy and a certificate that is made for it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  BlobServiceClient,
  ContainerSASPermissions,
  generateBlobSASQueryParameters,
  StorageSharedKeyCredential,
} from '@azure/storage-blob';
import { storageTransport } from '../../../src/store/azurerm/transport';
import { httpClient } from '../../../src/store/direct/http-client';
import { folder, until } from '../cli';
import { standIn } from '../loopback';
import { describeCloud } from './entra';
import { selfSigned, tunnel } from './stand-in';

const VERSION = '3.35.0';
const KEY = Buffer.from('a made-up account key').toString('base64');

/** It is large, so it is kept with the other real programs and not among the project's dependencies. */
function azuriteScript() {
  const prefix = join(process.env.TFDOCTOR_BINARIES ?? join(tmpdir(), 'tfdoctor-binaries'), `azurite-${VERSION}`);
  if (!existsSync(join(prefix, 'package-lock.json'))) {
    const quietly = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    execFileSync('npm', ['install', '--prefix', prefix, ...quietly, `azurite@${VERSION}`]);
  }
  return join(prefix, 'node_modules/azurite/dist/src/blob/main.js');
}

async function startAzurite({ certFile, keyFile }) {
  const flags =
    '--blobHost 127.0.0.1 --blobPort 0 --disableTelemetry --skipApiVersionCheck --inMemoryPersistence --silent';
  const azurite = spawn(
    process.execPath,
    [azuriteScript(), ...flags.split(' '), '--cert', certFile, '--key', keyFile],
    {
      cwd: folder(),
      env: { AZURITE_ACCOUNTS: `acct:${KEY}` },
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
  let output = '';
  azurite.stdout.on('data', (chunk) => {
    output += chunk;
  });
  const port = () => /listens on \S+:(\d+)/.exec(output)?.[1];
  await until(port, 'Azurite');
  return { port: Number(port()), stop: () => azurite.kill('SIGKILL') && once(azurite, 'close') };
}

export async function azurermRig() {
  const tls = selfSigned('acct.blob.azure.test');
  const azurite = await startAzurite(tls);
  const metadata = await standIn(({ url }) => [200, describeCloud(url.origin)], tls);
  const proxy = await tunnel({ 'acct.blob.azure.test': azurite.port });
  const credential = new StorageSharedKeyCredential('acct', KEY);
  const options = { httpClient: storageTransport(httpClient({ ca: tls.cert.toString() }, {})) };
  const service = new BlobServiceClient(`https://127.0.0.1:${azurite.port}/acct`, credential, options);
  const { containerClient: container } = await service.createContainer('states');
  const blob = (name) => container.getBlockBlobClient(`${name}.tfstate`);
  const sas = (permissions) => {
    const expiresOn = new Date(Date.now() + 86_400_000);
    const values = { containerName: 'states', permissions: ContainerSASPermissions.parse(permissions), expiresOn };
    return generateBlobSASQueryParameters(values, credential).toString();
  };
  return {
    type: 'azurerm',
    env: { ARM_ACCESS_KEY: KEY, HTTPS_PROXY: proxy.url, SSL_CERT_FILE: tls.certFile },
    readOnly: { env: { ARM_ACCESS_KEY: '', ARM_SAS_TOKEN: sas('rl') } },
    settings: (name) => ({
      metadata_host: metadata.host,
      storage_account_name: 'acct',
      container_name: 'states',
      key: `${name}.tfstate`,
      snapshot: true,
    }),
    put: (name, text) => blob(name).uploadData(Buffer.from(text)),
    get: async (name) => ((await blob(name).exists()) ? String(await blob(name).downloadToBuffer()) : undefined),
    isLocked: async (name) =>
      (await blob(name).exists()) && (await blob(name).getProperties()).leaseStatus === 'locked',
    hasVersions: true,
    hasHeldLock: true,
    container,
    blob,
    sas,
    async stop() {
      metadata.stop();
      proxy.stop();
      await azurite.stop();
    },
  };
}
