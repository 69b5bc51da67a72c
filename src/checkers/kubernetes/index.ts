import { manifestTypeMismatch } from './manifest-type-mismatch';
import { mixedFreeFormList, mixedFreeFormMap } from './mixed-free-form';
import { mixedPortTypes } from './mixed-port-types';
import { unevenNullableLists } from './uneven-nullable-lists';

export default [manifestTypeMismatch, mixedFreeFormList, mixedFreeFormMap, mixedPortTypes, unevenNullableLists];
