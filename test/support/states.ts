import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folder } from './cli';

export const CANARY = 'canary-5d1e8a77';
export const KUBECTL = ['--provider', 'alekc/kubectl@2.0.4'];
export const LINEAGE = '3c0a9d55-81f7-4b0e-9a52-6d4e1f7b2c90';

export const lockFile = (versions, host = 'registry.terraform.io') =>
  Object.entries(versions)
    .map(([source, version]) => `provider "${host}/${source}" {\n  version = "${version}"\n}\n`)
    .join('\n');

export const stateOf = (resources, more = {}) => ({
  version: 4,
  terraform_version: '1.5.7',
  serial: 7,
  lineage: LINEAGE,
  outputs: {},
  resources,
  ...more,
});

export const stateText = (resources, more) => `${JSON.stringify(stateOf(resources, more), null, 2)}\n`;

/** `address` is `TYPE.NAME`. */
export function resourceOf(source, address, instances) {
  const [type, name] = address.split('.');
  const provider = `provider["${source.split('/').length > 2 ? source : `registry.terraform.io/${source}`}"]`;
  return {
    mode: 'managed',
    type,
    name,
    provider,
    instances: instances.map((instance) => ({ schema_version: 0, ...instance })),
  };
}

/** A Secret that kubectl 2.0.4 panics on, unless `stringData` is a map. */
export function secret(name = 'token', fields = {}, stringData = 'null') {
  const yaml_body = `apiVersion: v1\nkind: Secret\nmetadata:\n  name: ${name} # é日本🙂\ndata:\n  key: ${CANARY}\nstringData: ${stringData}\n`;
  const attributes = { id: `/api/v1/namespaces/default/secrets/${name}`, force_new: false, kind: 'Secret', yaml_body };
  return resourceOf('alekc/kubectl', `kubectl_manifest.${name}`, [
    { schema_version: 1, attributes, sensitive_attributes: [], ...fields },
  ]);
}

export const isBroken = (text) => text.includes('stringData: null');

/** The files of a root that is locked to kubectl 2.0.4, under `path`. */
export const rootFiles = (path, resources = [secret()], version = '2.0.4') => ({
  [join(path, 'main.tf')]: '',
  [join(path, '.terraform.lock.hcl')]: lockFile({ 'alekc/kubectl': version }),
  [join(path, 'terraform.tfstate')]: stateText(resources),
});

export function brokenRoot(resources) {
  const root = folder(rootFiles('.', resources));
  const file = join(root, 'terraform.tfstate');
  const read = () => readFileSync(file, 'utf8');
  const backups = () =>
    readdirSync(root)
      .filter((name) => name.endsWith('.backup'))
      .map((name) => join(root, name));
  return { root, file, original: read(), read, backups };
}

export const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

/** One text, as editors and shells save it. */
export const SAVED_FORMS = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a byte order mark': (text) => `\ufeff${text}`,
  "PowerShell's UTF-16": (text) => utf16(text.replaceAll('\n', '\r\n')),
};
