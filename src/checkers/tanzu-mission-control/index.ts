import { staleNodePool } from './stale-node-pool';

export default [staleNodePool];
