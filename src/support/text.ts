import { readFileSync, statSync } from 'node:fs';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { attempt, DoctorError } from './errors';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** The WHATWG "decode": UTF-8, or what a byte order mark says. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes);

export const readBytes = (file: string): Buffer => attempt(`read ${file}`, () => readFileSync(file));

export const readText = (file: string): string => attempt(`read ${file}`, () => decodeText(readFileSync(file)));

/** A pull request can put a link to a pipe or a device in a file's place, and that could be read for ever. */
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

/** For files that are scanned as bytes. UTF-8 is not decoded: it may be huge, or hold invalid bytes that must survive. */
export function toUtf8(bytes: Buffer, source: string): Buffer {
  const mark = byteOrderMarkOf(bytes);
  if (!mark) return bytes;
  return mark === 'utf-8' ? bytes.subarray(3) : attempt(`read ${source}`, () => Buffer.from(decodeText(bytes)));
}
