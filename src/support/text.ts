import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { attempt } from './errors';

/** The WHATWG "decode": UTF-8, or what a byte order mark says. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes);

export const readBytes = (file: string): Buffer => attempt(`read ${file}`, () => readFileSync(file));

export const readText = (file: string): string => attempt(`read ${file}`, () => decodeText(readFileSync(file)));

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

/** For files that are scanned as bytes. */
export const readUtf8 = (file: string): Buffer => Buffer.from(readText(file));
