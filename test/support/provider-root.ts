import { offlineEnv } from './binaries';
import { execAndSweep, folder } from './cli';
import { STAND_IN_ENV, STAND_IN_SETTINGS } from './stand-in';

/** An initialised root that uses one release of one provider. `run` gives Terraform's output on one line. */
export async function providerRoot(source, version, files = {}) {
  const type = source.split('/')[1];
  const providers = {
    terraform: { required_providers: { [type]: { source, version } } },
    provider: { [type]: STAND_IN_SETTINGS[type] ?? {} },
  };
  const cwd = folder({ 'providers.tf.json': JSON.stringify(providers), ...files });
  const env = { ...offlineEnv(`${source}@${version}`), ...STAND_IN_ENV, TF_CLI_ARGS: '-no-color', TF_INPUT: '0' };
  const run = async (...args) => {
    const { code, stdout, stderr } = await execAndSweep('terraform', args, { cwd, env });
    return { code, stdout, output: (stdout + stderr).replace(/\s+/g, ' ') };
  };
  const init = await run('init');
  if (init.code !== 0) throw new Error(init.output);
  return { cwd, run };
}
