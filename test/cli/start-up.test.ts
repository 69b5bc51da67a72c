// The built command and library: what they load, and their code caches.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import * as library from '../../src/index';
import { CLI, exec, folder } from '../support/cli';

const STATE = resolve('fixtures/aws/batch-job-queue-v0/broken.tfstate');
const CHECK = ['check', STATE, '--provider', 'aws@6.0.0'];
const node = (args, options = {}) => exec(process.execPath, args, options);

test("a plain check loads none of Node's slow modules", async () => {
  const probe = `process.on('exit', () => require('fs').writeSync(2, process.moduleLoadList.join('\\n')))`;
  const { code, stderr } = await node(['-r', './probe.cjs', CLI, ...CHECK], { cwd: folder({ 'probe.cjs': probe }) });
  expect(code).toBe(2);
  expect(stderr).toContain('NativeModule vm');
  expect(stderr.match(/(?<=^NativeModule )(child_process|crypto|net|os|stream|tty)$/gm)).toBeNull();
});

test('the library has all of its names under `import` and `require`', async () => {
  const names = JSON.stringify(Object.keys(library).sort());
  const program = `
    import * as imported from 'tfdoctor';
    import { createRequire } from 'node:module';
    const required = createRequire(import.meta.url)('tfdoctor');
    console.log(JSON.stringify(Object.keys(required).filter((name) => imported[name] === required[name]).sort()));
    console.log(await imported.diff({ old: 'missing' }).catch((error) => error instanceof imported.DoctorError));`;
  const { stdout } = await node(['--input-type=module', '-e', program], { cwd: resolve('.') });
  expect(stdout).toBe(`${names}\ntrue\n`);
});

test('under another Node, the first run that does not fail saves a cache, and a damaged one does no harm', async () => {
  const dist = join(folder(), 'dist');
  cpSync('dist', dist, { recursive: true, filter: (file) => !/\.cache|[\\/](sdk|types)$/.test(file) });
  const caches = () => readdirSync(dist).filter((name) => name.includes('.cache'));
  const run = (...args) => node([join(dist, 'cli.js'), ...args]);

  expect((await run('check', 'missing.tfstate')).code).toBe(1);
  expect(caches()).toEqual([]);
  const first = await run(...CHECK);
  expect(first.code).toBe(2);
  expect(caches()).toEqual([expect.stringMatching(/^main-check-.*\.cache$/)]);
  expect(await run(...CHECK)).toEqual(first);

  const cache = join(dist, caches()[0]);
  writeFileSync(cache, readFileSync(cache).subarray(0, 1000));
  expect(await run(...CHECK)).toEqual(first);
});

test('the bill of materials names the bundled packages at their locked versions, and no others', () => {
  const { components } = JSON.parse(readFileSync('dist/bom.cdx.json', 'utf8'));
  const locked = Object.entries<{ version: string }>(
    JSON.parse(readFileSync('package-lock.json', 'utf8')).packages,
  ).map(([path, { version }]) => `${path.split('node_modules/').at(-1)}@${version}`);
  expect(locked).toEqual(expect.arrayContaining(components.map(({ name, version }) => `${name}@${version}`)));
  const names = components.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['commander', 'pg', '@tree-sitter-grammars/tree-sitter-hcl']));
  for (const unbundled of ['vitest', 'koffi']) expect(names).not.toContain(unbundled);
  expect(components.find(({ name }) => name === '@azure/identity').purl).toMatch(/^pkg:npm\/%40azure\/identity@\d/);
});
