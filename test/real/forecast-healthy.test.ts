// Bumps after which a real plan is empty. The forecast must raise no alarm, and must still plan everything.
import { expect, test } from 'vitest';
import { offlineEnv } from '../support/binaries';
import { exec, folder, reportOf } from '../support/cli';

async function forecastOf(type, from, to, configuration) {
  const [old, next] = [from, to].map((version) => `hashicorp/${type}@${version}`);
  const cwd = folder({ 'main.tf': configuration });
  for (const args of [['init'], ['apply', '-auto-approve']]) {
    const { code, stderr } = await exec('terraform', args, { cwd, env: offlineEnv(old) });
    expect(code, stderr).toBe(0);
  }
  return reportOf(['check', '--forecast', '--provider', next], { cwd, env: offlineEnv(old, next) });
}

test('a provider whose refresh is really run is configured first', async () => {
  const rotating = 'resource "time_rotating" "a" { rotation_years = 1 }';
  const { target } = await forecastOf('time', '0.7.2', '0.14.0', rotating);
  expect(target).toMatchObject({ verdict: 'clear', findings: [], coverage: { planned: 1 } });
});

test.runIf(process.env.ALL_PROVIDERS)('a null that the new version computes is only a note', async () => {
  // aws 5 stores null for the empty secondary_allocation_ids. aws 6 plans it as unknown, unless it has refreshed.
  const attributes = {
    id: 'nat-1',
    subnet_id: 'subnet-1',
    connectivity_type: 'private',
    secondary_allocation_ids: null,
    secondary_private_ip_address_count: 0,
    secondary_private_ip_addresses: [],
    tags_all: {},
  };
  const provider = 'provider["registry.terraform.io/hashicorp/aws"]';
  const instances = [{ schema_version: 0, attributes }];
  const resources = [{ mode: 'managed', type: 'aws_nat_gateway', name: 'a', provider, instances }];
  const cwd = folder({
    'main.tf': 'resource "aws_nat_gateway" "a" {\n  subnet_id = "subnet-1"\n  connectivity_type = "private"\n}\n',
    'terraform.tfstate': JSON.stringify({ version: 4, terraform_version: '1.5.7', serial: 1, lineage: 'a', resources }),
  });
  const env = offlineEnv('hashicorp/aws@5.32.0', 'hashicorp/aws@6.22.0');
  const { target } = await reportOf(['check', '--forecast', '--from=aws@5.32.0', '--provider=aws@6.22.0'], {
    cwd,
    env,
  });
  expect(target).toMatchObject({ verdict: 'clear', coverage: { planned: 1 } });
});
