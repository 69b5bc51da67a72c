// Windows only. Any user can connect to a loopback port, and Terraform offers no credential when it attaches to a
// provider. So we ask the system which process holds the other end of a connection, and whose process that is.
import type { Socket } from 'node:net';
import { DoctorError } from '../../support/errors';

const AF_INET = 2;
const TCP_TABLE_OWNER_PID_CONNECTIONS = 4;
const ERROR_INSUFFICIENT_BUFFER = 122;
const ESTABLISHED = 5;
const ROW_LENGTH = 24;
const PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;
const TOKEN_QUERY = 8;
const TOKEN_USER = 1;
const TOKEN_USER_MAX_SIZE = 84;

const koffi: typeof import('koffi') = require('koffi');
const [kernel, security] = [koffi.load('kernel32.dll'), koffi.load('advapi32.dll')];
const getTcpTable = koffi
  .load('iphlpapi.dll')
  .func('uint32 __stdcall GetExtendedTcpTable(void *, _Inout_ uint32 *, int, uint32, int, uint32)');
const openProcess = kernel.func('intptr __stdcall OpenProcess(uint32, int, uint32)');
const closeHandle = kernel.func('int __stdcall CloseHandle(intptr)');
const openToken = security.func('int __stdcall OpenProcessToken(intptr, uint32, _Out_ intptr *)');
const readToken = security.func('int __stdcall GetTokenInformation(intptr, int, void *, uint32, _Out_ uint32 *)');
const equalSid = security.func('int __stdcall EqualSid(void *, void *)');

/** The test for a connection that we accepted. Whatever the system does not vouch for fails it. */
export function sameUserTest(): (socket: Socket) => boolean {
  const us = userOf(process.pid);
  if (!us || connections().length === 0) {
    throw new DoctorError('Windows does not say who connects to a port, so other users could reach the providers.');
  }
  return (socket) => {
    const pid = peerOf(socket);
    const them = pid ? userOf(pid) : undefined;
    return them !== undefined && equalSid(koffi.decode(them, 'void *'), koffi.decode(us, 'void *')) !== 0;
  };
}

function peerOf({ remoteAddress, remotePort, localAddress, localPort }: Socket): number | undefined {
  const table = connections();
  const endAt = (at: number): string => `${table.subarray(at, at + 4).join('.')}:${table.readUInt16BE(at + 4)}`;
  const count = table.length > 0 ? table.readUInt32LE() : 0;
  for (let row = 4; row < 4 + count * ROW_LENGTH; row += ROW_LENGTH) {
    const isPeer =
      table.readUInt32LE(row) === ESTABLISHED &&
      endAt(row + 4) === `${remoteAddress}:${remotePort}` &&
      endAt(row + 12) === `${localAddress}:${localPort}`;
    if (isPeer) return table.readUInt32LE(row + 20);
  }
  return undefined;
}

/** A MIB_TCPTABLE_OWNER_PID, or nothing if it cannot be read. */
function connections(): Buffer {
  const size: [number] = [4096];
  for (;;) {
    // The table may grow between two calls.
    size[0] *= 2;
    const table = Buffer.alloc(size[0]);
    const error = getTcpTable(table, size, 0, AF_INET, TCP_TABLE_OWNER_PID_CONNECTIONS, 0);
    if (error !== ERROR_INSUFFICIENT_BUFFER) return error ? Buffer.alloc(0) : table;
  }
}

/** A TOKEN_USER, which starts with a pointer to the security identifier that it holds. */
function userOf(pid: number): Buffer | undefined {
  const handle = openProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
  const [token, user] = [[0], Buffer.from(new ArrayBuffer(TOKEN_USER_MAX_SIZE))];
  const isRead =
    handle && openToken(handle, TOKEN_QUERY, token) && readToken(token[0], TOKEN_USER, user, user.length, [0]);
  for (const open of [token[0], handle]) if (open) closeHandle(open);
  return isRead ? user : undefined;
}
