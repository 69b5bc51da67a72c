import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { folder } from './cli';
import { resourceOf } from './states';

/** A plugin directory with the fake provider. Version N.0.0 has schema version N. */
export function acmeProviders(protocol = 5) {
  const log = join(folder(), 'log');
  const script = (major) =>
    `#!/bin/sh\nexec "${process.execPath}" "${resolve('test/support/fake-provider.mjs')}" "${log}" ${protocol} ${major}\n`;
  const files = Object.fromEntries(
    [1, 2].map((major) => [`${major}.0.0/terraform-provider-acme_v${major}.0.0`, script(major)]),
  );
  const directory = folder(files);
  for (const name of Object.keys(files)) chmodSync(join(directory, name), 0o755);
  const lines = (file) => (existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : []);
  return {
    directory,
    flags: (version = '1.0.0') => ['--provider', `acme/acme@${version}`, '--replay', '--plugin-dir', directory],
    starts: () => lines(log).map((line) => JSON.parse(line)),
    requests: () => lines(`${log}.requests`),
  };
}

export const widgets = (list, fields = {}) =>
  resourceOf(
    'acme/acme',
    'acme_widget.w',
    list.map((attributes, index) => ({ index_key: index, attributes: { id: `w-${index}`, ...attributes }, ...fields })),
  );
