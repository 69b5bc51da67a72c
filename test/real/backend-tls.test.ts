// Certificates and proxies, for a server whose name only the proxy knows.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { folder } from '../support/cli';
import { openBackend } from '../support/direct';
import { listen } from '../support/loopback';

const cwd = folder();
const request = 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=states.test';
execFileSync('openssl', [...request.split(' '), '-addext', 'subjectAltName=DNS:states.test'], { cwd, stdio: 'ignore' });
const certFile = join(cwd, 'cert.pem');
const [cert, key] = [certFile, join(cwd, 'key.pem')].map((file) => readFileSync(file, 'utf8'));

const server = createServer(
  { cert, key, ca: cert, requestCert: true, rejectUnauthorized: false },
  (request, response) => response.end(request.socket.authorized ? 'known client' : 'anyone'),
).listen(0, '127.0.0.1');
await once(server, 'listening');
const proxy = await listen();
proxy.server.on('connect', ({ url }, socket) => {
  socket.on('error', () => {});
  if (url !== 'states.test:443') return socket.end('HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n');
  socket.write('HTTP/1.1 200 OK\r\n\r\n');
  socket.pipe(connect(server.address().port, '127.0.0.1').on('error', () => {})).pipe(socket);
});
afterAll(() => {
  server.close().closeAllConnections();
  proxy.server.close();
});

const SETTINGS = {
  http: { address: 'https://states.test/app', retry_max: 0 },
  s3: {
    bucket: 'states',
    key: 'app',
    region: 'us-east-1',
    endpoints: { s3: 'https://states.test' },
    use_path_style: true,
    access_key: 'made-up',
    secret_key: 'made-up',
  },
};

test.each([
  ['http', 'nothing', {}, {}, /its certificate is not trusted/],
  ['http', 'SSL_CERT_FILE', {}, { SSL_CERT_FILE: certFile }, /^anyone$/],
  ['http', 'SSL_CERT_DIR', {}, { SSL_CERT_DIR: cwd }, /^anyone$/],
  ['http', 'skip_cert_verification', { skip_cert_verification: true }, {}, /^anyone$/],
  [
    'http',
    'a certificate of its own',
    { client_ca_certificate_pem: cert, client_certificate_pem: cert },
    { TF_HTTP_CLIENT_PRIVATE_KEY_PEM: key },
    /^known client$/,
  ],
  ['http', 'a host that the proxy refuses', { address: 'https://other.test/app' }, {}, /the proxy answered 404/],
  ['s3', 'nothing', {}, {}, /its certificate is not trusted/],
  ['s3', 'AWS_CA_BUNDLE', {}, { AWS_CA_BUNDLE: certFile }, /^anyone$/],
  ['s3', 'insecure', { insecure: true }, {}, /^anyone$/],
])('%s with %s', async (type, _, settings, env, expected) => {
  const HTTPS_PROXY = `http://127.0.0.1:${proxy.port}`;
  const backend = await openBackend(type, { ...SETTINGS[type], ...settings }, { HTTPS_PROXY, ...env });
  expect(
    await backend
      .store('default')
      .read()
      .then(String, ({ message }) => message),
  ).toMatch(expected);
});
