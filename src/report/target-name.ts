import type { TargetIdentity } from '../roots/target';

/** A local workspace's source is the path of its file, which is harder to read. */
export const nameOf = ({ source, root, workspace, backend }: TargetIdentity): string =>
  backend || !workspace ? source : workspace === 'default' ? root : `${root} (${workspace})`;
