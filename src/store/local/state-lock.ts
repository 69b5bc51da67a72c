// Terraform's protocol for a local state: a lock on the file itself, and an info file beside it.
import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { cleanUpOnce } from '../../support/cleanup';
import { attempt, causeOf, DoctorError, orElse } from '../../support/errors';
import { type Json, parseJson, stringAt } from '../../support/json';
import { LockHeld } from '../store';
import { tryLock } from './file-lock';

export interface StateLock {
  readonly descriptor: number;
  release(): void;
}

/** Throws `LockHeld` if someone else has it. */
export function lockState(file: string): StateLock {
  const infoFile = join(dirname(file), `.${basename(file).replace(/^\./, '')}.lock.info`);
  const descriptor = attempt(`open ${file} for writing`, () => openSync(file, 'r+'));
  let ownsInfo = false;
  const release = cleanUpOnce(() => {
    // An info file without the lock stops nobody, and the next holder replaces it.
    if (ownsInfo) orElse(undefined, () => rmSync(infoFile));
    closeSync(descriptor);
  });
  try {
    if (!lock(file, descriptor)) throw heldError(infoFile);
    // Without the info file, a Terraform run with -lock-timeout gives up instead of waiting.
    attempt(`write ${infoFile}`, () => {
      rmSync(infoFile, { force: true });
      ownsInfo = true;
      writeFileSync(infoFile, JSON.stringify(infoFor(file)), { mode: 0o600, flag: 'wx' });
    });
    const [opened, named] = [fstatSync(descriptor), statSync(file, { throwIfNoEntry: false })];
    // On Windows, some versions of Node give the two calls different device numbers, so those are not compared.
    if (opened.ino !== named?.ino) {
      throw new DoctorError(`${file} was replaced while it was being locked. Nothing was written; run again.`);
    }
    return { descriptor, release };
  } catch (error) {
    release();
    throw error;
  }
}

function lock(file: string, descriptor: number): boolean {
  try {
    return tryLock(descriptor);
  } catch (error) {
    const next = 'Nothing was written. `tfdoctor fix --write-to FILE` saves a repaired copy instead.';
    throw new DoctorError(`cannot lock ${file}: ${causeOf(error).split('\n')[0]}. ${next}`);
  }
}

const infoFor = (file: string): Json => ({
  ID: randomUUID(),
  Operation: 'tfdoctor',
  Info: '',
  Who: `process ${process.pid}@${hostname()}`,
  Version: '',
  Created: new Date().toISOString(),
  Path: file,
});

function heldError(infoFile: string): DoctorError {
  let info: Json | undefined;
  try {
    info = parseJson(readFileSync(infoFile, 'utf8'));
  } catch {
    // The holder may be another user, or may have written no info file.
  }
  const holder = {
    who: stringAt(info, 'Who'),
    operation: stringAt(info, 'Operation'),
    created: stringAt(info, 'Created'),
  };
  return new LockHeld(holder);
}
