// A unit's files may build a constraint from locals, so a half bump can show only in what Terragrunt renders.
import { parseFiles } from '../evidence/configuration/module-files';
import { providersOf } from '../evidence/configuration/providers';
import type { LockedProvider } from '../evidence/evidence';
import { unique } from '../support/collections';
import { isOutgrown } from './bumps';
import type { BeforeBump, UnitLayout } from './root';

export async function withRenderedConstraints(
  bump: BeforeBump,
  { sources }: UnitLayout,
  lockFile: readonly LockedProvider[] | undefined,
): Promise<BeforeBump> {
  const { requirements } = providersOf(await parseFiles(sources));
  const outgrown = requirements
    .map(({ provider }) => provider)
    .filter((provider) => isOutgrown(provider, { lockFile, requirements }));
  return { ...bump, outgrown: unique([...(bump.outgrown ?? []), ...outgrown]) };
}
