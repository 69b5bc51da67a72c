import { compareVersions, parseVersion } from '../../terraform/version';
import { coreRule } from './core-rule';

export const newerTerraform = coreRule({
  id: 'core/written-by-newer-terraform',
  title: 'A newer Terraform wrote the state',
  versions: [{ fixed: '0.14.0' }],
  effect: 'error',
  ordinary: true,
  message: 'Terraform 0.12 and 0.13 refuse a state that any newer release has written.',
  advice: 'Run the Terraform that wrote it, or restore an earlier state.',
  signatures: [['state snapshot was created by Terraform', 'which is newer than current']],
  evidence: {
    basis: 'reproduced',
    note: 'Terraform 0.12.31 and 0.13.7 refuse it; 1.15.5 does not.',
    links: ['https://github.com/hashicorp/terraform/issues/22649'],
  },
  create: ({ state, version, report }) => ({
    end() {
      const writer = parseVersion(state.terraformVersion);
      if (writer && version && compareVersions(writer, version) > 0) report({ path: ['terraform_version'] });
    },
  }),
});
