// Needs the PostgreSQL server that Debian and Ubuntu install.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from 'pg';
import { afterAll, describe, expect, test } from 'vitest';
import { Unwritten } from '../../src/store/store';
import { offlineEnv } from '../support/binaries';
import { exec, folder, reportOf, start, tfdoctor, until } from '../support/cli';
import { openBackend } from '../support/direct';
import { CANARY, isBroken, KUBECTL, secret, stateText } from '../support/states';

const VERSIONS = '/usr/lib/postgresql';
const bin =
  existsSync(VERSIONS) &&
  readdirSync(VERSIONS)
    .map((version) => join(VERSIONS, version, 'bin'))
    .find((path) => existsSync(join(path, 'initdb')));
/** Terraform drops the field that it does not know when it encodes this again. */
const BROKEN = stateText([secret('token', { added_later: 'é' })]);
const SLOW =
  'resource "terraform_data" "slow" {\nprovisioner "local-exec" { command = "touch started; while [ ! -e go ]; do sleep 0.1; done" }\n}';

async function startServer() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const cwd = mkdtempSync(join(tmpdir(), 'tfd-pg-'));
  const certificate =
    '-x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=other.test -keyout key -out cert';
  // The server refuses to run as root.
  const asUser = { cwd, stdio: 'ignore', ...(process.getuid() === 0 && { uid: 65534, gid: 65534 }) };
  if (asUser.uid) chownSync(cwd, asUser.uid, asUser.gid);
  writeFileSync(join(cwd, 'password'), `${CANARY}/@`);
  chmodSync(join(cwd, 'password'), 0o644);
  execFileSync('openssl', ['req', ...certificate.split(' ')], asUser);
  execFileSync(
    join(bin, 'initdb'),
    '-D data -U doctor --pwfile password -A scram-sha-256 -E UTF8 -N'.split(' '),
    asUser,
  );
  const options = [
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    'ssl=on',
    'ssl_cert_file=../cert',
    'ssl_key_file=../key',
  ];
  const server = spawn(
    join(bin, 'postgres'),
    ['-D', 'data', '-p', port, ...options.flatMap((each) => ['-c', each])],
    asUser,
  );
  const url = `postgres://doctor:${CANARY}%2F%40@127.0.0.1:${port}/postgres`;
  const query = async (sql, values = []) => {
    const client = new Client(url);
    await client.connect();
    return (await client.query(sql, values).finally(() => client.end())).rows;
  };
  await until(() => query('SELECT 1').catch(() => false), 'PostgreSQL');
  const stop = async () => {
    server.kill('SIGINT');
    await once(server, 'close');
    rmSync(cwd, { recursive: true });
  };
  return { url, port, query, stop, certificate: join(cwd, 'cert') };
}

describe.skipIf(!bin)('pg', async () => {
  const { url, port, query, stop, certificate } = bin ? await startServer() : {};
  afterAll(() => stop());

  async function rootFor(schema, program, state) {
    const files = { 'main.tf': `terraform {\nbackend "pg" { schema_name = "${schema}" }\n}\n${SLOW}` };
    const theirs = { cwd: folder(files), env: { ...offlineEnv(), PG_CONN_STR: url } };
    const ours = { cwd: folder(files), env: { PATH: folder(), PG_CONN_STR: url, XDG_STATE_HOME: folder() } };
    const put = (text) =>
      query(
        `INSERT INTO ${schema}.states (name, data) VALUES ('default', $1) ON CONFLICT (name) DO UPDATE SET data = $1`,
        [text],
      );
    if (program) await exec(program, ['init'], theirs);
    if (state) await put(state);
    return { ours, theirs, stored: async () => (await query(`SELECT data FROM ${schema}.states`))[0].data };
  }

  test('a check creates nothing', async () => {
    const { ours } = await rootFor('unused');
    expect(await reportOf(['check'], ours)).toMatchObject({ code: 0, target: { noState: true } });
    expect(await query("SELECT 1 FROM pg_namespace WHERE nspname = 'unused'")).toEqual([]);
  });

  test.each(['terraform', 'tofu'])('a repair is exact, %s reads it, and it is restored', async (program) => {
    const { ours, theirs, stored } = await rootFor(`exact_${program}`, program, BROKEN);
    const fixed = await reportOf(['fix', ...KUBECTL, '--yes'], ours);
    expect(await stored(), fixed.stderr).toBe(
      BROKEN.replace('stringData: null', 'stringData: {}').replace('"serial": 7', '"serial": 8'),
    );
    expect(readFileSync(fixed.target.backup, 'utf8')).toBe(BROKEN);
    expect((await exec(program, ['state', 'pull'], theirs)).stdout).toContain('stringData: {}');
    await tfdoctor(['restore', '--yes'], ours);
    expect(await stored()).toBe(BROKEN.replace('"serial": 7', '"serial": 9'));
  });

  test.each(['terraform', 'tofu'])('our lock stops %s, and its lock stops us', async (program) => {
    const { theirs } = await rootFor(`locks_${program}`, program, stateText([]));
    const store = (
      await openBackend('pg', { schema_name: `locks_${program}` }, { PG_CONN_STR: url, HOME: folder() })
    ).store('default');
    const writer = await store.writer();
    const locked = await writer.lock();
    expect((await exec(program, ['apply', '-auto-approve'], theirs)).stderr).toContain('already locked');
    await locked.unlock();
    const apply = start(program, ['apply', '-auto-approve', '-lock-timeout=10s'], theirs);
    await until(() => existsSync(join(theirs.cwd, 'started')), 'the apply');
    const seen = [await store.heldLock(), await writer.lock().catch(({ message }) => message)];
    writeFileSync(join(theirs.cwd, 'go'), '');
    expect((await apply.done).code).toBe(0);
    expect(seen).toEqual([{ who: 'doctor' }, expect.stringContaining('locked')]);
  });

  test('a read that the server refuses does not say that nothing was written, which would cost the backup', async () => {
    await query('CREATE SCHEMA odd CREATE TABLE states (name text)');
    const store = (await openBackend('pg', { schema_name: 'odd' }, { PG_CONN_STR: url })).store('default');
    const error = await store.read().catch((error) => error);
    expect([error.message, error instanceof Unwritten]).toEqual([expect.stringContaining('does not exist'), false]);
  });

  test('the certificate is checked as far as sslmode asks, and a wrong password is not shown', async () => {
    const { ours } = await rootFor('tls', 'terraform', BROKEN);
    const checkAt = (PG_CONN_STR) => tfdoctor(['check', ...KUBECTL], { ...ours, env: { ...ours.env, PG_CONN_STR } });
    expect((await checkAt(`${url}?sslmode=verify-ca&sslrootcert=${certificate}`)).code).toBe(2);
    expect((await checkAt(`${url}?sslmode=verify-full&sslrootcert=${certificate}`)).stderr).toContain('does not match');
    const { stderr } = await checkAt(url.replace('%40', ''));
    expect([stderr.includes('authentication failed'), stderr.includes(CANARY)]).toEqual([true, false]);
  });

  test('another kind of connection string goes through the CLI', async () => {
    const { theirs, stored } = await rootFor('words', 'terraform', BROKEN);
    const PG_CONN_STR = `host=127.0.0.1 port=${port} user=doctor dbname=postgres password=${CANARY}/@`;
    const inRoot = { ...theirs, env: { ...theirs.env, PG_CONN_STR, XDG_STATE_HOME: folder() } };
    const fix = ['fix', ...KUBECTL, '--yes', '--allow-unguarded-write'];
    expect((await tfdoctor(fix, inRoot)).stderr).toContain('Name the right one with --binary');
    expect([(await tfdoctor([...fix, '--binary', 'terraform'], inRoot)).code, isBroken(await stored())]).toEqual([
      0,
      false,
    ]);
  });
});
