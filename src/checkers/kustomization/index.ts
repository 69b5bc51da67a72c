import { kindChanged } from './kind-changed';
import { updateOfMissingObject } from './update-of-missing-object';

export default [kindChanged, updateOfMissingObject];
