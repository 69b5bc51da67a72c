// Adds to a finding what CI formats need: a place to point at, a fingerprint and a preview.
import type { Examination, ExaminationContext } from '../diagnose/diagnose';
import type { Finding } from '../diagnose/report';
import { keyOf, type TracedFinding } from '../diagnose/traced-finding';
import type { Configuration } from '../evidence/configuration/model';
import type { Location } from '../evidence/location';
import { lockedEntry } from '../evidence/provider-versions';
import { previewOf } from '../repair/preview';
import { rewriteFor } from '../repair/repair';
import type { Repositories } from '../roots/repository';
import type { Target } from '../roots/target';
import { remember } from '../support/collections';
import { sha256 } from '../support/hash';
import { isSameProvider } from '../terraform/provider-address';

/** No report shows more of one rule, and a preview costs more than the finding. */
const MOST_PREVIEWS = 10;

/** Made of names alone, so it outlives any change of values or serial. */
export const fingerprintOf = (targetId: string, finding: Finding): string =>
  sha256(`${targetId}\0${keyOf(finding)}`).slice(0, 32);

/** Without what only CI formats use. A plan's finding keeps its line, which people need too. */
export function briefly({ finding, rule, draft: { location } }: TracedFinding, repositories: Repositories): Finding {
  if (rule.kind !== 'plan') return finding;
  return {
    ...finding,
    kind: rule.kind,
    location: location && { ...location, file: repositories.filePath(location.file) },
  };
}

export async function publisher(
  { store, identity }: Target,
  repositories: Repositories,
  { evidence, files }: ExaminationContext,
  { state, findings }: Examination,
): Promise<(traced: TracedFinding) => Finding> {
  const lockLine = ({ provider }: TracedFinding): Location | undefined =>
    provider && lockedEntry(evidence.lockFile, provider)?.location;
  let configuration: Configuration | undefined;
  if (files.exist && findings.some((traced) => traced.provider && !lockLine(traced))) {
    // A configuration that does not parse costs the finding its line, and nothing more.
    configuration = await files.load().catch(() => undefined);
  }
  const blocks = new Map(configuration?.resources.map(({ address, location }) => [address, location]));
  const fallback = store.file ? { file: store.file, line: 1 } : evidence.lockFile?.[0]?.location;
  const locate = (traced: TracedFinding): Location | undefined => {
    const { provider, rule, draft, finding } = traced;
    return (
      // A plan knows the very line to edit.
      (rule.kind === 'plan' ? draft.location : undefined) ??
      lockLine(traced) ??
      configuration?.requirements.find((entry) => provider && isSameProvider(entry.provider, provider))?.location ??
      draft.location ??
      (configuration && blocks.get(finding.address.replace(/\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g, ''))) ??
      fallback
    );
  };

  const published = new Map<Location, Location>();
  const previews = new Map<string, number>();
  return (traced) => {
    const { finding } = traced;
    const at = locate(traced);
    const location = at && remember(published, at, () => ({ file: repositories.filePath(at.file), line: at.line }));
    const shown = previews.get(finding.rule) ?? 0;
    let { fix } = finding;
    if (fix && shown < MOST_PREVIEWS) {
      previews.set(finding.rule, shown + 1);
      fix = { ...fix, preview: previewOf(state, rewriteFor(state, traced)) };
    }
    return { ...finding, kind: traced.rule.kind, location, fingerprint: fingerprintOf(identity.id, finding), fix };
  };
}
