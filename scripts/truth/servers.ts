// Each server listens on loopback, and gives the variables that lead a provider to it.
import { join } from 'node:path';
import { install } from '../../test/support/binaries';
import { startKubernetes } from '../../test/support/kubernetes';
import { freePort } from '../../test/support/loopback';
import { KEYS, moto, serve } from '../../test/support/rigs/aws-servers';

export const SERVERS = {
  async moto() {
    const { url, stop } = await moto();
    const keys = { AWS_ACCESS_KEY_ID: KEYS.accessKeyId, AWS_SECRET_ACCESS_KEY: KEYS.secretAccessKey };
    // Older releases of aws ignore AWS_ENDPOINT_URL, so each provider block names the endpoint.
    return { stop, env: { ...keys, TF_VAR_endpoint: url } };
  },
  async vault() {
    const address = `127.0.0.1:${await freePort()}`;
    const env = { VAULT_ADDR: `http://${address}`, VAULT_TOKEN: 'made-up-token' };
    const args = ['server', '-dev', `-dev-listen-address=${address}`, `-dev-root-token-id=${env.VAULT_TOKEN}`];
    const program = join(install('vault', '1.21.4'), 'bin/vault');
    return { env, stop: await serve(program, [...args, '-dev-no-store-token'], {}, `${env.VAULT_ADDR}/v1/sys/health`) };
  },
  async kubernetes() {
    const { kubeconfig, stop } = await startKubernetes();
    return { stop, env: { KUBE_CONFIG_PATH: kubeconfig, KUBECONFIG: kubeconfig } };
  },
};
