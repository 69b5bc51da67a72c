import { readFileSync, statSync } from 'node:fs';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { attempt, DoctorError } from './errors';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** Decodes as UTF-8, unless a byte order mark names another encoding. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes);

export const readBytes = (file: string): Buffer => attempt(`read ${file}`, () => readFileSync(file));

export const readText = (file: string): string => attempt(`read ${file}`, () => decodeText(readFileSync(file)));

/** A pull request can replace a file with a link to a pipe or a device, and reading that might never end. */
export function requireRegularFile(file: string): void {
  if (!attempt(`read ${file}`, () => statSync(file)).isFile())
    throw new DoctorError(`cannot read ${file}: it is not a regular file`);
}

export function readRegularText(file: string): string {
  requireRegularFile(file);
  return readText(file);
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

export const byteOrderMarkOf = (bytes: Buffer): Encoding | undefined =>
  (getBOMEncoding(bytes) ?? undefined) as Encoding | undefined;

/**
 * Converts a file that is scanned as bytes. UTF-8 is left alone: it may be huge, or hold invalid bytes that must be
 * kept.
 */
export function toUtf8(bytes: Buffer, source: string): Buffer {
  const mark = byteOrderMarkOf(bytes);
  if (!mark) return bytes;
  return mark === 'utf-8' ? bytes.subarray(3) : attempt(`read ${source}`, () => Buffer.from(decodeText(bytes)));
}
