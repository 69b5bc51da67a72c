// The SDK's AzureCliCredential always runs `az` in this process's environment, and a root may have another.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { secretsIn, withoutCredentials } from '../../support/credentials';
import type { Environment } from '../../support/environment';
import { codeOf } from '../../support/errors';
import { type Json, parseJson } from '../../support/json';
import { oneLine } from '../../support/quote';
import { SignInFailed } from '../direct/errors';

const DEADLINE_MILLISECONDS = 60_000;

export async function askAzureCli(words: readonly string[], env: Environment): Promise<Json | undefined> {
  // On Windows `az` is a batch file, so the words pass through a shell.
  if (!words.every((word) => /^[\w.:/-]+$/.test(word))) {
    throw new SignInFailed('cannot sign in to Azure: "tenant_id" or "subscription_id" is not an id');
  }
  try {
    const options = { env, timeout: DEADLINE_MILLISECONDS, shell: process.platform === 'win32' };
    return parseJson((await promisify(execFile)('az', [...words, '--output', 'json'], options)).stdout);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') {
      throw new SignInFailed(
        'cannot sign in to Azure: no credentials are set, and the Azure CLI (az) is not installed',
      );
    }
    const lines = ((error as { stderr?: string }).stderr ?? '').trim().split(/\r?\n/);
    const said = lines.find((line) => line.startsWith('ERROR')) ?? (lines[0] || 'it gave no answer');
    throw new SignInFailed(`cannot sign in with the Azure CLI: ${oneLine(withoutCredentials(said, secretsIn(env)))}`);
  }
}
