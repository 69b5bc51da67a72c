// The operating system's lock on a file, of a kind that excludes Terraform's. Node has no call for it.
import { DoctorError } from '../../support/errors';

const F_OFD_SETLK = 37;
const F_WRLCK = 1;
const LOCK_EX_NB = 2 | 4;
const EXCLUSIVE_WITHOUT_WAITING = 2 | 1;
const WHOLE_RANGE = 0xffffffff;
const ERROR_LOCK_VIOLATION = 33;

type Koffi = typeof import('koffi');
type Locker = (koffi: Koffi, descriptor: number) => boolean;

const LOCKERS: Record<string, Locker | undefined> = {
  'linux-x64': lockOnLinux,
  'linux-arm64': lockOnLinux,
  darwin: lockOnMacOs,
  win32: lockOnWindows,
};

/** False if someone else holds the lock. It lasts until the descriptor is closed or the process dies. */
export function tryLock(descriptor: number): boolean {
  const system = `${process.platform}-${process.arch}`;
  const lock = LOCKERS[system] ?? LOCKERS[process.platform];
  if (!lock) throw new DoctorError(`Terraform's file lock cannot be taken on ${system}`);
  return lock(require('koffi'), descriptor);
}

/** Unlike a classic lock, this kind survives the closing of other descriptors. */
function lockOnLinux(koffi: Koffi, descriptor: number): boolean {
  const wholeFile = Buffer.alloc(32);
  wholeFile.writeInt16LE(F_WRLCK);
  return isTaken(koffi, koffi.load(null).func('int fcntl(int, int, void *)')(descriptor, F_OFD_SETLK, wholeFile));
}

/** On macOS, flock and fcntl locks are one and the same. */
function lockOnMacOs(koffi: Koffi, descriptor: number): boolean {
  return isTaken(koffi, koffi.load(null).func('int flock(int, int)')(descriptor, LOCK_EX_NB));
}

function isTaken(koffi: Koffi, result: number): boolean {
  if (result === 0) return true;
  const errno = koffi.errno();
  if (errno === koffi.os.errno.EAGAIN || errno === koffi.os.errno.EACCES) return false;
  throw new DoctorError(`the file system does not support locks (errno ${errno})`);
}

/** This lock is mandatory: while it is held, the file can be read and written only through this descriptor. */
function lockOnWindows(koffi: Koffi, descriptor: number): boolean {
  const kernel = koffi.load('kernel32.dll');
  const lastError = kernel.func('uint32 __stdcall GetLastError()');
  const lockFile = kernel.func('int __stdcall LockFileEx(intptr, uint32, uint32, uint32, uint32, void *)');
  // Node has its own C runtime, so only it knows the handle behind a descriptor.
  const handle = koffi.load(null).func('intptr uv_get_osfhandle(int)')(descriptor);
  const fromTheStart = Buffer.alloc(32);
  if (lockFile(handle, EXCLUSIVE_WITHOUT_WAITING, 0, WHOLE_RANGE, WHOLE_RANGE, fromTheStart)) return true;
  const error = lastError();
  if (error === ERROR_LOCK_VIOLATION) return false;
  throw new DoctorError(`the file system does not support locks (Windows error ${error})`);
}
