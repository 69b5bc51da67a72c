import type { TargetIdentity } from '../roots/target';

/** Names a local workspace by its root, because its source is the path of a file, which is harder to read. */
export const nameOf = ({ source, root, workspace, backend }: TargetIdentity): string =>
  backend || !workspace ? source : workspace === 'default' ? root : `${root} (${workspace})`;
