import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import Ajv from 'ajv';
import standaloneCode from 'ajv/dist/standalone';
import state from '../../schemas/state-v4.schema.json';

/** The state reader checks each field as it reads it, so each field needs its own validator. */
const eachField = (kind: string, pointer: string, fields: object): Record<string, string> =>
  Object.fromEntries(Object.keys(fields).map((name) => [`${kind}_${name}`, `${pointer}/properties/${name}`]));

const VALIDATORS: Record<string, Record<string, string>> = {
  'state-v4': {
    ...eachField('top', '#', state.properties),
    ...eachField('resource', '#/definitions/resource', state.definitions.resource.properties),
    ...eachField('instance', '#/definitions/instance', state.definitions.instance.properties),
  },
  baseline: { validateBaseline: '' },
  config: { validateConfig: '' },
  report: { validateReport: '' },
  rule: { validateRule: '' },
};

/** Compiles the schemas at build time, because compiling one takes longer than a whole small check. */
export function generateValidators(): void {
  mkdirSync('src/generated', { recursive: true });
  for (const [name, pointers] of Object.entries(VALIDATORS)) {
    const ajv = new Ajv({ code: { source: true, esm: true }, allowUnionTypes: true, strictTypes: false });
    ajv.addSchema(JSON.parse(readFileSync(`schemas/${name}.schema.json`, 'utf8')), name);
    const references = Object.entries(pointers).map(([exported, pointer]) => [exported, name + pointer]);
    const declarations = Object.keys(pointers).map((exported) => `export const ${exported}: ValidateFunction;\n`);
    writeFileSync(`src/generated/${name}.mjs`, standaloneCode(ajv, Object.fromEntries(references)));
    writeFileSync(
      `src/generated/${name}.d.mts`,
      `import type { ValidateFunction } from 'ajv';\n${declarations.join('')}`,
    );
  }
}
