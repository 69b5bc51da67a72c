import { OPENTOFU_REGISTRY } from '../../terraform/provider-address';
import { compareTo, parseVersion } from '../../terraform/version';
import { coreRule } from './core-rule';
import { replaceProviderCommand, repoint, soleProviderFinder } from './provider-candidates';

const UNDER_OPENTOFU_HOST =
  'OpenTofu cannot plan with it, because it names no namespace. Terraform silently skips the resource.';

const FORGOTTEN_BY_0_12 =
  'Terraform 0.12 silently forgets a resource that has the new form, and creates it again. Patch only when nothing runs 0.12 on this state any more.';

export const legacyProviderAddress = coreRule({
  id: 'core/legacy-provider-address',
  title: 'A provider address is still in the form of Terraform 0.12',
  versions: [{ introduced: '0.14.0' }],
  effect: 'error',
  message: 'Terraform 0.14 and later cannot plan with it, because it names no namespace.',
  advice:
    'Apply once with Terraform 0.13, or replace the address. The patch needs a lock file that names the provider.',
  signatures: [
    ['Invalid legacy provider address'],
    ['This state requires provider registry.terraform.io/-/'],
    ['The legacy provider namespace "-" can be used only with hostname'],
  ],
  evidence: {
    basis: 'reproduced',
    note: 'Terraform 1.15.5 and OpenTofu 1.11.5 fail at init, and plan no change once the address is replaced.',
    links: ['https://github.com/gruntwork-io/terragrunt/issues/1646'],
  },
  create(context) {
    const soleProvider = soleProviderFinder(context);
    const writer = parseVersion(context.state.terraformVersion);
    return {
      concerns: ({ config }) => config?.provider.namespace === '-',
      resource(subject) {
        const legacy = subject.config?.provider;
        if (legacy?.namespace !== '-') return;
        const provider = soleProvider(legacy.type);
        const isLocked = context.evidence.lockFile?.some((locked) => locked.provider === provider);
        // A lock file may have come with the bump. Only the state shows whether 0.12 is still in use.
        const isSafe = isLocked && writer !== undefined && compareTo(writer, '0.13.0') >= 0;
        // The form provider.TYPE has no host, so OpenTofu assumes its own registry.
        const host = subject.providerText?.includes('[') ? legacy.host : (provider?.host ?? legacy.host);
        const from = host === OPENTOFU_REGISTRY ? `${host}/${legacy.source}` : legacy.address;
        context.report({
          subject,
          path: ['provider'],
          message: legacy.host === OPENTOFU_REGISTRY ? UNDER_OPENTOFU_HOST : undefined,
          snippet: replaceProviderCommand(host, from, provider?.address ?? `NAMESPACE/${legacy.type}`),
          patch: provider && {
            safety: isSafe ? 'safe' : 'unsafe',
            when: isSafe ? undefined : 'after',
            summary: `replace the address with ${provider.address}`,
            risk: isSafe ? undefined : FORGOTTEN_BY_0_12,
            edits: [repoint(subject, provider)],
          },
        });
      },
    };
  },
});
