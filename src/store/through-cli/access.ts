import { DoctorError } from '../../support/errors';
import type { Completion } from '../../terraform/user-cli';
import type { BackendKeys } from './backend-key';

/** A way to run state commands against one root's backend. */
export interface BackendAccess extends BackendKeys {
  /** The program, for messages. */
  readonly name: string;
  readonly root: string;
  readonly type: string;
  /** Tells this backend from every other, for the name of its backup folder. */
  readonly identity: readonly unknown[];
  readonly isEncrypted: boolean;
  /** Set if this program must not be used for a write. It gives the reason. */
  readonly whyNotWrite: string | undefined;
  run(args: readonly string[], workspace?: string, input?: Buffer): Promise<Completion>;
}

const NEXT_STEPS: readonly [RegExp, string][] = [
  [/initialization required|not been initialized/i, 'Pass --init, with --backend-config if the backend needs it.'],
  [/Unsupported \w+ Core version/, 'Name a version that `required_version` allows with --binary.'],
  [
    /credential|unauthori[sz]ed|forbidden|access ?denied|requires auth|invalid auth|token|login|signature|\b40[13]\b/i,
    'Log in as you would for a plan, and run again.',
  ],
  [/decrypt|encrypt/i, "Give OpenTofu the state's key as you would for a plan."],
];

export function refusal(
  { name, root }: Pick<BackendAccess, 'name' | 'root'>,
  command: string,
  { complaint }: Completion,
): DoctorError {
  const next = NEXT_STEPS.find(([pattern]) => pattern.test(complaint))?.[1];
  return new DoctorError(
    `${root}: \`${name} ${command}\` did not succeed.${next ? ` ${next}` : ''} It says:\n${complaint.slice(0, 1500)}`,
  );
}

/** Listing is safe. Pulling a mistyped workspace would create it. */
export async function listWorkspaces(access: BackendAccess): Promise<string[]> {
  if (access.type === 'http') return ['default'];
  const listed = await access.run(['workspace', 'list']);
  if (listed.isOk) return [...listed.stdout.toString().matchAll(/^[* ] (\S+)\r?$/gm)].map(([, name]) => name as string);
  if (/workspaces not supported/.test(listed.complaint)) return ['default'];
  throw refusal(access, 'workspace list', listed);
}
