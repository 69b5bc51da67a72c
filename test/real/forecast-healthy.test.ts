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
