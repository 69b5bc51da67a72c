import { assetPath } from './assets';
import { compile } from './compiled';

/** The build makes a chunk of each `sdk.ts` and `*-sdk.ts`, and puts a call of this in the file's place. */
export function loadChunk(name: string): unknown {
  const [file, chunk] = [assetPath(`sdk/${name}.js`), { exports: {} }];
  compile(file).runInThisContext()(require, chunk, chunk.exports, file, assetPath('sdk'));
  return chunk.exports;
}
