import { coreRule, REFUSED_ON_LOADING } from './core-rule';

export const byteOrderMark = coreRule({
  id: 'core/byte-order-mark',
  title: 'The file has a byte order mark or is UTF-16',
  effect: 'error',
  message:
    'Terraform and OpenTofu read only plain UTF-8, and refuse this file. Windows PowerShell writes files this way.',
  advice: 'Save it as UTF-8 without a byte order mark. In PowerShell, pull with `cmd /c "terraform state pull > f"`.',
  signatures: [['could not be parsed as JSON: syntax error at byte offset 1.']],
  evidence: { ...REFUSED_ON_LOADING, links: ['https://github.com/hashicorp/terraform/issues/24986'] },
  create: ({ state, report }) => ({
    end() {
      if (!state.byteOrderMark) return;
      report({
        detail: state.byteOrderMark.toUpperCase(),
        patch: { safety: 'safe', summary: 'write the file as plain UTF-8', edits: [{ op: 'reencode' }] },
      });
    },
  }),
});
