// Shows that the table of identities is what Terraform and OpenTofu themselves do.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { awsHome, identityTable } from '../support/aws-identities';
import { awsStandIn } from '../support/aws-stand-in';
import { offlineEnv } from '../support/binaries';
import { exec, folder } from '../support/cli';

const aws = await awsStandIn();
const base = awsHome(aws.url);
afterAll(aws.stop);

describe.each(['terraform', 'tofu'])('%s', (program) => {
  // OpenTofu cannot be given another endpoint for single sign-on.
  const rows = identityTable(aws.url, base.home).filter(({ expected }) => program !== 'tofu' || expected !== 'sso');

  test.each(rows)('$title', async ({ settings, env, expected }) => {
    const block = { terraform: { backend: { s3: { ...base.settings, ...settings } } } };
    writeFileSync(join(base.home, 'main.tf.json'), JSON.stringify(block));
    const { PATH, ...offline } = offlineEnv();
    const options = { cwd: base.home, env: { ...offline, ...base.env, PATH, TF_DATA_DIR: folder(), ...env } };
    const init = await exec(program, ['init', '-no-color'], options);
    const refusal = /account ID|shared config profile|AccessDenied|No valid credential sources/;
    if (typeof expected !== 'string')
      return expect(init).toMatchObject({ code: 1, stderr: expect.stringMatching(refusal) });
    expect(init).toMatchObject({ code: 0, stderr: '' });
    expect((await exec(program, ['output', '-raw', 'signer'], options)).stdout).toBe(expected);
  });
});
