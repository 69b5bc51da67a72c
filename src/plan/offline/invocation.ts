// How Terraform is run in the private copy: with the user's variables, and with nothing else of theirs.
import { join } from 'node:path';
import { remember } from '../../support/collections';
import type { Environment } from '../../support/environment';
import { type Invocation, UserCli } from '../../terraform/user-cli';
import type { PrivateCopy } from '../copy/private-copy';

/** Version managers need theirs to find the CLI, and `pathexpand` needs the home directory. */
const KEPT =
  /^(TF_VAR_|(TFENV|TOFUENV|TENV|ASDF)_(?!.*TOKEN)|MISE_\w*(DIR|VERSION)$|(PATH|Path|HOME|USERPROFILE|SystemRoot|TMPDIR|TEMP|TMP|XDG_DATA_HOME)$)/;
const DISCARD_PORT = 'http://127.0.0.1:9';

export function environmentFor({ overlay, workspace, variables }: PrivateCopy, env: Environment): Environment {
  // With a CLI configuration of our own, Terraform reads neither the user's nor their stored tokens.
  const configuration = join(overlay.base, 'empty.tfrc');
  overlay.write(configuration, '');
  return {
    ...variables,
    ...Object.fromEntries(Object.entries(env).filter(([name]) => KEPT.test(name))),
    TF_CLI_CONFIG_FILE: configuration,
    TF_WORKSPACE: workspace,
    TF_IN_AUTOMATION: '1',
    CHECKPOINT_DISABLE: '1',
    // On a large state, Terraform spends two fifths of its time on collecting garbage unless it may use more memory.
    GOGC: '400',
    GOMEMLIMIT: '2GiB',
    HTTP_PROXY: DISCARD_PORT,
    HTTPS_PROXY: DISCARD_PORT,
  };
}

const cutOff = new Map<string, Promise<string[]>>();

/**
 * What starts the CLI without a network, where the system allows that. It still reaches us, because our sockets are
 * files. The CLI itself is tried, since some packagings, such as a snap, may not start in a namespace.
 */
export const withoutNetwork = (cli: string, invocation: Invocation): Promise<string[]> =>
  remember(cutOff, cli, async () => {
    const unshare = process.platform === 'linux' ? UserCli.find(['unshare'], { PATH: '/usr/bin:/bin' }) : undefined;
    const trial = await unshare?.run(['-rn', cli, '-help'], invocation);
    return unshare && trial?.isOk ? [unshare.path, '-rn'] : [];
  });
