import type { ConfigurationFiles } from './model';

export const NO_CONFIGURATION: ConfigurationFiles = {
  exist: false,
  mayMention: () => false,
  mayHaveBackend: () => false,
  calledFolders: () => [],
  load: async () => ({ resources: [], requirements: [], modules: [] }),
  backend: async () => undefined,
};

export const openConfiguration = (_root: string): ConfigurationFiles => NO_CONFIGURATION;
