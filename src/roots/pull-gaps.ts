// What `state pull` may have left out of a state.
import type { BackendAccess } from '../store/through-cli/access';
import { OPENTOFU_REGISTRY, TERRAFORM_REGISTRY } from '../terraform/provider-address';
import { programOfRoot } from './choose-cli';

/**
 * Each program reads all that it wrote itself, and leaves no trace of what it drops from the other's state. So the gap
 * goes by the signs of whose state it is.
 */
export function gapsIn(pulled: Buffer, { name, whyNotWrite }: BackendAccess, root: string): string[] {
  const uses = (registry: string): boolean => pulled.includes(`provider[\\"${registry}/`);
  const isGuess = whyNotWrite !== undefined;
  if (name.includes('tofu')) {
    const gap = `${name} may have left out identities that Terraform stored; name the root's program with --binary`;
    return isGuess && uses(TERRAFORM_REGISTRY) ? [gap] : [];
  }
  const mayBeOfTofu =
    uses(OPENTOFU_REGISTRY) ||
    programOfRoot(root, undefined, false) === 'tofu' ||
    (isGuess && !uses(TERRAFORM_REGISTRY));
  const gap = `${name} may have skipped resources that OpenTofu stored; name the root's program with --binary`;
  return name.includes('terraform') && mayBeOfTofu ? [gap] : [];
}
