// Which releases of a provider exist, as the user's own CLI and mirrors see it. Nothing is downloaded.
import { tmpdir } from 'node:os';
import { remember } from '../../support/collections';
import { DoctorError } from '../../support/errors';
import { displayName, type Provider } from '../../terraform/provider-address';
import { compareVersions, parseVersion, satisfies, type Version } from '../../terraform/version';
import type { InstallOptions } from './options';
import { releasesIn, versionShownBy } from './plugin-dirs';
import { ScratchInit } from './scratch-init';

/** What `init` prints once it has chosen, and before it downloads. */
const CHOSEN = /^- (?:Installing|Using) \S+ v(\S+?)(?:\.\.\.| )/m;
const NONE_FITS = /no\s+available\s+releases\s+match/;

export class Releases {
  private readonly answers = new Map<string, Promise<Version | undefined>>();

  constructor(private readonly options: InstallOptions) {}

  /** Undefined if no release fits. */
  newest(provider: Provider, constraint: string): Promise<Version | undefined> {
    return remember(this.answers, `${provider.address} ${constraint}`, async () =>
      this.options.pluginDirs?.length
        ? newestIn(this.options.pluginDirs, provider, constraint)
        : askInit(provider, constraint, this.options),
    );
  }

  /** Like `newest`, but it is an error if no release fits. */
  async resolve(provider: Provider, constraint: string): Promise<Version> {
    const version = await this.newest(provider, constraint);
    if (version) return version;
    const where = this.options.pluginDirs?.length ? ' in --plugin-dir' : '';
    throw new DoctorError(`no release of ${displayName(provider)}${where} fits "${constraint}".`);
  }
}

const newestIn = (folders: readonly string[], provider: Provider, constraint: string): Version | undefined =>
  folders
    .flatMap((folder) => Object.values(releasesIn(folder, provider)).flat())
    .flatMap((file) => parseVersion(versionShownBy(file) ?? '') ?? [])
    .filter((version) => satisfies(version, constraint))
    .sort(compareVersions)
    .at(-1);

async function askInit(provider: Provider, constraint: string, options: InstallOptions): Promise<Version | undefined> {
  const name = displayName(provider);
  const init = new ScratchInit(provider, `find a release of ${name} that fits "${constraint}"`, tmpdir(), options);
  try {
    options.onProgress?.(`Looking for ${name} ${constraint}`);
    const stop = new AbortController();
    let printed = '';
    const completion = await init.run(constraint, {
      // It is killed as the download begins, so all that it writes has to be in the scratch root.
      env: { TF_PLUGIN_CACHE_DIR: init.makePluginCache(), TMPDIR: init.folder, TMP: init.folder },
      signal: stop.signal,
      onStdout(chunk) {
        printed += chunk;
        if (CHOSEN.test(printed)) stop.abort();
      },
    });
    const version = parseVersion(CHOSEN.exec(printed)?.[1] ?? '');
    if (version || NONE_FITS.test(completion.complaint)) return version;
    throw init.failure(completion);
  } finally {
    init.remove();
  }
}
