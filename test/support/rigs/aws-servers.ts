// MinIO stands in for S3, and moto for DynamoDB.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { install } from '../binaries';
import { freePort } from '../loopback';
import { folder, until } from '../processes';

export const KEYS = { accessKeyId: 'made-up-user', secretAccessKey: 'made-up-password' };

const minioPrefix = () => install('minio-server', '2025.01.20.14.49.07');

export async function serve(program: string, args: string[], env: object, readyAt: string) {
  const server = spawn(program, args, { stdio: 'ignore', env: { HOME: folder(), ...env } });
  const isReady = async () => (await fetch(readyAt).catch(() => undefined))?.ok;
  await until(isReady, program);
  return () => server.kill() && once(server, 'close');
}

/** It has the bucket "states", and the key "test-key" for encrypting. */
export async function minio() {
  const [address, data] = [`127.0.0.1:${await freePort()}`, folder()];
  mkdirSync(join(data, 'states'));
  const env = {
    MINIO_ROOT_USER: KEYS.accessKeyId,
    MINIO_ROOT_PASSWORD: KEYS.secretAccessKey,
    MINIO_KMS_SECRET_KEY: `test-key:${Buffer.alloc(32, 7).toString('base64')}`,
    MINIO_BROWSER: 'off',
    MINIO_UPDATE: 'off',
  };
  const [url, args] = [`http://${address}`, ['server', data, '--address', address, '--quiet']];
  const stop = await serve(join(minioPrefix(), 'bin/minio'), args, env, `${url}/minio/health/cluster`);
  return { url, stop, env: { AWS_ACCESS_KEY_ID: KEYS.accessKeyId, AWS_SECRET_ACCESS_KEY: KEYS.secretAccessKey } };
}

export async function moto() {
  // Unlike the other programs it needs its dependencies, so it is installed with them.
  const prefix = join(dirname(minioPrefix()), 'moto-5.1.22');
  const program = join(prefix, 'bin/moto_server');
  const packages = ['moto==5.1.22', 'python=3.12', 'flask', 'flask-cors'];
  if (!existsSync(program))
    execFileSync('micromamba', ['create', '-yq', '-p', prefix, '-c', 'conda-forge', ...packages]);
  const port = String(await freePort());
  const url = `http://127.0.0.1:${port}`;
  const env = { AWS_EC2_METADATA_DISABLED: 'true' };
  return { url, stop: await serve(program, ['-H', '127.0.0.1', '-p', port], env, `${url}/moto-api/data.json`) };
}
