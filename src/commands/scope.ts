// What a command covers: the roots that its arguments select, and the team's policy for them.
import { dirname } from 'node:path';
import { loadPolicy, type Policy, type PolicyOptions } from '../policy/policy';
import { isDirectory } from '../roots/find-roots';
import { Repositories } from '../roots/repository';
import { type Selection, type SelectionOptions, selectRoots } from '../roots/selection';
import { unique } from '../support/collections';
import type { Environment } from '../support/environment';

export interface ScopeOptions extends SelectionOptions, PolicyOptions {}

export interface Scope extends Selection {
  readonly repositories: Repositories;
  readonly policy: Policy;
}

export async function openScope(options: ScopeOptions, env: Environment): Promise<Scope> {
  const repositories = new Repositories();
  const [first = '.'] = options.targets ?? [];
  const starts = unique(['.', options.root ?? (isDirectory(first) ? first : dirname(first))]);
  const policy = await loadPolicy(options, starts, repositories);
  return { repositories, policy, ...(await selectRoots(options, policy.config, repositories, env)) };
}
