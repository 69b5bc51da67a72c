import type { Depth } from '../diagnose/depth';
import { type Examination, type ExaminationContext, isPatchable, type ProviderInUse } from '../diagnose/diagnose';
import { withoutPatch } from '../diagnose/traced-finding';
import { type ExactChoice, parseChoice } from '../evidence/provider-versions';
import { groupBy } from '../support/collections';
import { DoctorError } from '../support/errors';
import { isSameProvider, programOf } from '../terraform/provider-address';
import { type BySubject, replayProvider } from './replay-provider';
import { type SessionOptions, Sessions } from './sessions';

export interface ReplayOptions extends SessionOptions {
  /** `SOURCE@VERSION` each: releases whose upgraders may repair what fails, oldest first. */
  readonly via?: readonly string[];
  /** Put all that a failing provider said into its finding. It may quote secrets. */
  readonly showProviderOutput?: boolean;
}

/** Adds the real providers' verdicts to the rules'. */
export class Replayer implements Depth {
  readonly kind = 'replay';
  private readonly via: readonly ExactChoice[];
  private readonly sessions: Sessions;

  constructor(private readonly options: ReplayOptions) {
    this.via = (options.via ?? []).map(parseChoice);
    this.sessions = new Sessions(options);
  }

  /**
   * A provider that cannot be installed becomes an error of the examination. The other providers are still replayed.
   */
  async deepen(
    examination: Examination,
    context: ExaminationContext,
    isWanted: (inUse: ProviderInUse) => boolean,
  ): Promise<Examination> {
    const bySubject: BySubject = groupBy(examination.findings, ({ subject }) => subject);
    const errors: string[] = [];
    const replayOne = async (inUse: ProviderInUse): Promise<ProviderInUse> => {
      const instances = examination.state.resources
        .filter(({ mode, provider }) => mode === 'managed' && provider && isSameProvider(provider, inUse.provider))
        .flatMap((resource) => resource.instances);
      if (instances.length === 0 || !isWanted(inUse)) return inUse;
      try {
        if (!inUse.judged) throw unknownVersion(inUse, context.root);
        const replay = await replayProvider({
          provider: inUse.provider,
          version: inUse.judged.version.text,
          instances,
          bySubject,
          context,
          sessions: this.sessions,
          via: this.via.filter((via) => via.names(inUse.provider)),
          showOutput: this.options.showProviderOutput ?? false,
          onProgress: this.options.onProgress,
        });
        const { provider } = await this.sessions.open(inUse.provider, inUse.judged.version.text, context);
        return { ...inUse, coverage: { ...inUse.coverage, replay }, schemaOf: (type) => provider.schemaOf(type) };
      } catch (error) {
        if (!(error instanceof DoctorError)) throw error;
        errors.push(error.message);
        return inUse;
      }
    };
    const providers = await Promise.all(examination.providers.map(replayOne));
    const error = errors.sort().join('\n') || undefined;
    const findings = [...bySubject.values()].flat();
    return {
      ...examination,
      providers,
      findings: isPatchable(examination.state) ? findings : findings.map(withoutPatch),
      error,
    };
  }

  close(): void {
    this.sessions.close();
  }
}

function unknownVersion({ provider, coverage }: ProviderInUse, root: string): DoctorError {
  const next = `Run \`${programOf(provider.host)} init\` in ${root}, or pass --provider ${coverage.provider}@VERSION.`;
  return new DoctorError(`cannot replay ${coverage.provider}: no lock file gives its version. ${next}`);
}
