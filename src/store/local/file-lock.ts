// The operating system's lock on a file, of a kind that excludes Terraform's. Node has no call for it.
import { DoctorError } from '../../support/errors';

const F_OFD_SETLK = 37;
const F_WRLCK = 1;
const LOCK_EX_NB = 2 | 4;

/** False if someone else holds the lock. It lasts until the descriptor is closed or the process dies. */
export function tryLock(descriptor: number): boolean {
  const isLinux = process.platform === 'linux' && (process.arch === 'x64' || process.arch === 'arm64');
  if (!isLinux && process.platform !== 'darwin') {
    throw new DoctorError(`Terraform's file lock cannot be taken on ${process.platform}-${process.arch}`);
  }
  const koffi = require('koffi') as typeof import('koffi');
  const libc = koffi.load(null);
  let result: number;
  if (isLinux) {
    // A `struct flock` for the whole file. Unlike a classic lock, this kind survives the closing of other descriptors.
    const request = Buffer.alloc(32);
    request.writeInt16LE(F_WRLCK);
    result = libc.func('int fcntl(int, int, void *)')(descriptor, F_OFD_SETLK, request);
  } else {
    // On macOS flock and fcntl locks are one and the same.
    result = libc.func('int flock(int, int)')(descriptor, LOCK_EX_NB);
  }
  if (result === 0) return true;
  const errno = koffi.errno();
  if (errno === koffi.os.errno.EAGAIN || errno === koffi.os.errno.EACCES) return false;
  throw new DoctorError(`the file system does not support locks (errno ${errno})`);
}
