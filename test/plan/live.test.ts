import { createConnection } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { plan } from '../../src/commands/plan';
import { planArguments, withoutOut } from '../../src/plan/live/arguments';
import { shapeOf } from '../../src/plan/live/crash-report';
import { findCulprit, withEdits } from '../../src/plan/live/probes';
import { startProxy } from '../../src/plan/proxy/proxy';
import { GrpcClient } from '../../src/provider/grpc/calls';
import { decodeRequest, encodeRequest } from '../../src/provider/messages';
import { ExactNumber } from '../../src/provider/values';
import { folder } from '../support/cli';

describe("the plan's arguments", () => {
  test.each([
    [['-out=saved'], {}],
    [['--out', 'saved'], {}],
    [[], { TF_CLI_ARGS: '-no-color "-out=my plan"' }],
    [[], { TF_CLI_ARGS_plan: "-o'ut' saved" }],
    [['-generate-config-out=new.tf'], {}],
    [['-state=other.tfstate'], {}],
  ])('%j with %j are refused', (args, env) => {
    expect(() => planArguments(args, env)).toThrow(/^remove -[a-z-]+ from /);
  });

  test("take in the environment's, which then adds none", () => {
    const { args, env } = planArguments(['-lock=false'], { TF_CLI_ARGS_plan: '-var "a=b c" -detailed-exitcode' });
    expect(args).toEqual(['-var', 'a=b c', '-lock=false']);
    expect(env.TF_CLI_ARGS_plan).toBeUndefined();
  });

  test("lose a unit's -out in either spelling", () => {
    expect(withoutOut(['-out', 'a', '-lock=false', '--out=b', '-refresh=true'])).toEqual([
      '-lock=false',
      '-refresh=true',
    ]);
  });
});

test('a state file cannot be planned', async () => {
  const root = join(folder({ 'a.tfstate': '{}' }), 'a.tfstate');
  await expect(plan({ root })).rejects.toThrow('is not a directory');
});

describe('shrinking', () => {
  const port = ['object', { number: 'number', note: 'string' }];
  const type = [
    'object',
    { id: 'string', zone_id: 'string', mode: 'string', size: 'number', on: 'bool', ports: ['list', port] },
  ];
  const stored = { id: 'i', zone_id: 'z', mode: 'm', size: null, on: false, ports: [{ number: 80, note: 'a' }, null] };
  const pathFound = async (crashes, object = stored) => {
    const probe = async (edits) => (crashes(withEdits(object, edits)) ? 'crashes' : 'passes');
    return (await findCulprit(probe, object, type))?.path;
  };

  test.each([
    [['mode'], ({ mode }) => mode === 'm'],
    [['size'], ({ size }) => size === null],
    [['on'], ({ on }) => !on],
    [['ports'], ({ ports }) => ports.length < 3],
    [['ports', 1], ({ ports }) => ports.includes(null)],
    // Removing either element passes, but only one is to blame.
    [['ports', 1], ({ ports }) => ports.length === 2 && ports.includes(null)],
    [undefined, () => true],
    // Without its id the object would seem to be gone.
    [undefined, ({ id, zone_id }) => id && zone_id],
  ])('finds %j', async (path, crashes) => {
    expect(await pathFound(crashes)).toEqual(path);
  });

  test('looks inside a single block', async () => {
    const object = { ...stored, ports: [{ number: 80, note: 'a' }] };
    expect(await pathFound(({ ports }) => ports[0]?.note, object)).toEqual(['ports', 0, 'note']);
  });
});

test("an object's shape has none of its text, numbers or map keys", () => {
  const type = ['object', { tags: ['map', 'string'], sizes: ['list', 'number'], on: 'bool', note: 'string' }];
  const value = { tags: { secret: 'secret', other: '' }, sizes: [7, new ExactNumber('0.7')], on: true, note: null };
  expect(shapeOf(value, type)).toEqual({ tags: { key1: '(text)', key2: '' }, sizes: [1, 1], on: true, note: null });
});

describe('the proxy', () => {
  test.skipIf(process.platform === 'win32')('forwards only the calls that are listed', async () => {
    const forwarded = [];
    const call = async (method, message) => forwarded.push(method) && message;
    const pool = { schemas: { protocol: 6, trimmed: () => ({}) }, unconfigured: { call } };
    const answers = { ReadResource: 'forward', ApplyResourceChange: 'forward' };
    const proxy = await startProxy([{ addresses: ['acme'], pool, answers }]);
    onTestFinished(proxy.close);
    const socket = JSON.parse(proxy.env.TF_REATTACH_PROVIDERS).acme.Addr.String;
    const client = new GrpcClient(createConnection(socket));
    const send = (method) => client.call(`/tfplugin6.Provider/${method}`, Buffer.from('bytes'));
    expect(String(await send('ReadResource'))).toBe('bytes');
    for (const method of ['ApplyResourceChange', 'InvokeAction', 'WriteStateBytes', 'ReadDataSource']) {
      await expect(send(method)).rejects.toMatchObject({ status: 12 });
    }
    expect(forwarded).toEqual(['ReadResource']);
  });

  test('keeps the fields of a request that it does not know', () => {
    const unknownField = Buffer.of(0x78, 0x01);
    const request = decodeRequest(
      'ReadResource',
      Buffer.concat([encodeRequest('ReadResource', { type: 'a' }), unknownField]),
    );
    const edited = encodeRequest('ReadResource', { ...request, type: 'b' });
    expect(edited).toEqual(Buffer.concat([encodeRequest('ReadResource', { type: 'b' }), unknownField]));
  });
});
