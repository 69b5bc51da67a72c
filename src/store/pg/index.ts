// The pg backend. A workspace is a row, and its lock is the advisory lock of that row's id, held by a session.
import type { Client, QueryResultRow } from 'pg';
import { codeOf, DoctorError } from '../../support/errors';
import type { Connect, Lock, Reading, RemoteState } from '../direct/backend';
import { PreconditionFailed, SignInFailed } from '../direct/errors';
import { LockHeld, Unwritten } from '../store';
import { connectionOf } from './connection';

const SETTINGS = ['conn_str', 'schema_name', 'table_name', 'index_name'];
const CREATION = ['skip_schema_creation', 'skip_table_creation', 'skip_index_creation'];
/** Only `init` creates the table, so without it nothing has been stored. */
const NO_TABLE = '42P01';

interface SessionLock extends Lock {
  readonly session: Client;
}

export const connect: Connect = async (context) => {
  const settings = context.settings.allowOnly([...SETTINGS, ...CREATION]);
  const config = connectionOf(context);
  const sdk = await import('./sdk');
  const names = [
    settings.text('schema_name', 'PG_SCHEMA_NAME') ?? 'terraform_remote_state',
    settings.text('table_name', ...(context.program === 'tofu' ? ['PG_TABLE_NAME'] : [])) ?? 'states',
  ];
  const table = names.map(sdk.escapeIdentifier).join('.');

  async function open(): Promise<Client> {
    // A session that breaks fails its next query, which reports it.
    const session = new sdk.Client(config).on('error', () => {});
    await session.connect().catch(async (error) => {
      await session.end();
      throw new SignInFailed(`cannot connect to PostgreSQL at ${config.host}: ${error.message || codeOf(error)}`);
    });
    return session;
  }

  async function select(sql: string, ...values: string[]): Promise<QueryResultRow[]> {
    const session = await open();
    return rowsOf(session, sql, values).finally(() => session.end());
  }

  const state = (name: string): RemoteState<Reading, SessionLock> => ({
    identity: [String(config.host), String(config.port), String(config.database), table, name],
    sharesKey: true,
    hasPrecondition: true,
    async read() {
      const [row] = await select(`SELECT convert_to(data, 'UTF8') AS bytes FROM ${table} WHERE name = $1`, name);
      return row?.bytes ? { bytes: row.bytes } : undefined;
    },
    async lock() {
      const session = await open();
      try {
        const sql = `SELECT id, pg_try_advisory_lock(id) AS taken FROM ${table} WHERE name = $1`;
        const [row] = await rowsOf(session, sql, [name]);
        if (!row) throw new Unwritten('the workspace has been deleted. Nothing was written.');
        if (!row.taken) throw new LockHeld({});
        return { id: String(row.id), session, release: () => session.end() };
      } catch (error) {
        await session.end();
        throw error;
      }
    },
    async write(bytes, replaced, lock) {
      const sql = `UPDATE ${table} SET data = convert_from($2, 'UTF8')
        WHERE name = $1 AND convert_to(data, 'UTF8') = $3 RETURNING id`;
      const rows = await rowsOf((lock as SessionLock).session, sql, [name, bytes, replaced.bytes], Unwritten);
      if (rows.length === 0) throw new PreconditionFailed();
    },
    async heldLock() {
      const sql = `SELECT usename FROM ${table} state
        JOIN pg_locks ON locktype = 'advisory' AND classid = 0 AND objid = state.id::oid AND objsubid = 1
          AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
        LEFT JOIN pg_stat_activity USING (pid) WHERE state.name = $1`;
      const [row] = await select(sql, name);
      return row && { who: row.usename ?? undefined };
    },
  });

  return {
    async workspaces() {
      const rows = await select(`SELECT name FROM ${table} WHERE name != 'default' ORDER BY name`);
      return ['default', ...rows.map(({ name }) => name)];
    },
    state,
  };
};

/** `Refusal` is thrown if the server has refused the statement, which then changed nothing. */
async function rowsOf(
  session: Client,
  sql: string,
  values: unknown[],
  Refusal = DoctorError,
): Promise<QueryResultRow[]> {
  try {
    return (await session.query(sql, values)).rows;
  } catch (error) {
    if (codeOf(error) === NO_TABLE) return [];
    const { message, severity } = error as Error & { severity?: string };
    throw new (severity === 'ERROR' ? Refusal : DoctorError)(`PostgreSQL: ${message}`);
  }
}
