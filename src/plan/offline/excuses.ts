// Why a forecast may leave something out, and how the user can cover it.
import type { Excuse } from '../outcome';

const REAL_PLAN = 'Run `tfdoctor plan` with credentials to cover it.';
const REFRESH = 'Apply once, or run `terraform apply -refresh-only`, so that the state holds its result.';

export const EXCUSES = {
  network: { reason: 'the provider needs the network to plan this type', remedy: REAL_PLAN },
  client: { reason: 'the provider needs its real settings to plan this type', remedy: REAL_PLAN },
  abandoned: { reason: 'the provider kept failing, and was given up', remedy: REAL_PLAN },
  writes: { reason: 'planning it would write files', remedy: REAL_PLAN },
  unreadData: { reason: 'the state holds no result for this data source', remedy: REFRESH },
  ambiguousData: { reason: 'several stored results fit this data source, and one was picked', remedy: REAL_PLAN },
  nullValue: { reason: 'it uses a value that is null until a refresh fills it in', remedy: REAL_PLAN },
  pendingImport: { reason: 'it is still to be imported, and was planned as a new object', remedy: REAL_PLAN },
  unreached: {
    reason: 'Terraform stopped before it reached them',
    remedy: 'Deal with the other errors and gaps of this root, and run again.',
  },
  noConfiguration: {
    reason: 'there is no configuration to plan',
    remedy: "Run it in the root module's directory, or name that with --root. A search can skip it with --exclude.",
  },
} as const satisfies Record<string, Excuse>;
