import { inlinePoolUpdate } from './inline-pool-update';
import { adoptedNodePool, staleNodePool } from './node-pools';

export default [adoptedNodePool, inlinePoolUpdate, staleNodePool];
