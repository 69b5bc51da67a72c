// A provider of one type, acme_widget, that does what the stored `behaviour` says. It notes each start in LOG.
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http2';
import { join } from 'node:path';
import { encode } from '@msgpack/msgpack';
import protobuf from 'protobufjs';

const [log, protocol, schemaVersion] = process.argv.slice(2);
appendFileSync(log, `${JSON.stringify({ pid: process.pid, env: process.env })}\n`);

const { Described, Request, Reply } = protobuf.parse(`
  syntax = "proto3";
  message Described { map<string, Schema> resources = 2; }
  message Schema { int64 version = 1; Block block = 2; }
  message Block { repeated Attribute attributes = 2; }
  message Attribute { string name = 1; string type = 2; bool optional = 5; bool sensitive = 7; }
  message Request { string type = 1; int32 version = 2; Stored stored = 3; }
  message Stored { string json = 1; map<string, string> flat = 2; }
  message Reply { Value value = 1; repeated Diagnostic diagnostics = 2; }
  message Value { bytes msgpack = 1; }
  message Diagnostic { int32 severity = 1; string summary = 2; string detail = 3; }
`).root.nested;

const TYPES = {
  id: 'string',
  behaviour: 'string',
  size: 'number',
  zone: 'string',
  password: 'string',
  login: ['map', 'string'],
};
const attributes = Object.entries(TYPES).map(([name, type]) => ({ name, type: JSON.stringify(type), optional: true }));

function panic(message, frame = 'acme.upgradeWidget') {
  process.stderr.write(
    `panic: ${message}\n\ngoroutine 7 [running]:\nexample.test/${frame}(0xc000)\n\t/build/widget.go:41 +0x1d\n`,
  );
  process.exit(2);
}

function upgrade({ version, stored }) {
  const value = stored.json ? JSON.parse(stored.json) : stored.flat;
  appendFileSync(`${log}.requests`, `${stored.json || JSON.stringify(stored.flat)}\n`);
  const { behaviour, zone, password } = value;
  const refuse = (summary, detail) => ({ diagnostics: [{ severity: 1, summary, detail }] });
  if (behaviour === 'hang') return undefined;
  if (behaviour === 'needs-zone' && typeof zone !== 'string')
    panic('interface conversion: interface {} is nil, not string');
  if (behaviour === 'hates-mars' && zone === 'mars') panic('runtime error: index out of range [1] with length 1');
  if (behaviour === 'needs-client') panic('interface conversion: interface {} is nil, not *acme.Client');
  if (behaviour === 'panics-aloud') panic(`bad password ${password}`);
  if (behaviour === 'quotes') return refuse(`cannot parse ${password.slice(3, 12)} of "${password}"`, password);
  if (behaviour === 'one-step' && version < schemaVersion - 1) return refuse('Unable to Upgrade Resource State');
  if (behaviour === 'one-step' && password) Object.assign(value, { login: { key: password }, password: null });
  if (behaviour === 'forgets') value.size = 0;
  return {
    value: { msgpack: encode(Object.fromEntries(Object.keys(TYPES).map((name) => [name, value[name] ?? null]))) },
  };
}

const socket = join(process.env.TMPDIR, 'plugin');
createServer()
  .on('stream', async (stream, headers) => {
    const chunks = [];
    await once(
      stream.on('data', (chunk) => chunks.push(chunk)),
      'end',
    );
    const body = Buffer.concat(chunks).subarray(5);
    const method = headers[':path'].replace(`/tfplugin${protocol}.Provider/`, '');
    const answer = (type, message) => {
      const bytes = type.encode(message).finish();
      const header = Buffer.alloc(5);
      header.writeUInt32BE(bytes.length, 1);
      stream.respond({}, { waitForTrailers: true });
      stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0' })).end(Buffer.concat([header, bytes]));
    };
    if (method === (protocol === '5' ? 'GetSchema' : 'GetProviderSchema')) {
      return answer(Described, {
        resources: { acme_widget: { version: Number(schemaVersion), block: { attributes } } },
      });
    }
    if (method !== 'UpgradeResourceState') return stream.respond({ 'grpc-status': '12' }, { endStream: true });
    const reply = upgrade(Request.decode(body));
    if (reply) answer(Reply, reply);
  })
  .listen(socket, () => console.log(`1|${protocol}|unix|${socket}|grpc|`));
