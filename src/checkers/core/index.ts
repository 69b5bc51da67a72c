import type { Rule } from '../../rules/rule';
import { byteOrderMark } from './byte-order-mark';
import { malformedCheckResult, unsupportedCheckResult } from './check-results';
import { dependencyCycle } from './dependency-cycle';
import { deposedObject } from './deposed-object';
import { duplicateInstance } from './duplicate-instance';
import { eachModeMismatch } from './each-mode-mismatch';
import { emptyResource } from './empty-resource';
import { erroredState } from './errored-state';
import { invalidAddress } from './invalid-address';
import { invalidField, repeatedField } from './invalid-field';
import { invalidOutput } from './invalid-output';
import { legacyProviderAddress } from './legacy-provider-address';
import { malformedDependency } from './malformed-dependency';
import { malformedSensitivePath } from './malformed-sensitive-path';
import { missingAttributes } from './missing-attributes';
import { newerTerraform } from './newer-terraform';
import { perInstanceProvider } from './per-instance-provider';
import { foreignProviderAddress, movedProvider, providerNotLocked } from './provider-addresses';
import { staleDataSource } from './stale-data-source';
import { unparsableProvider } from './unparsable-provider';

export const CORE_RULES: readonly Rule[] = [
  byteOrderMark,
  dependencyCycle,
  deposedObject,
  duplicateInstance,
  eachModeMismatch,
  emptyResource,
  erroredState,
  foreignProviderAddress,
  invalidAddress,
  invalidField,
  invalidOutput,
  legacyProviderAddress,
  malformedCheckResult,
  malformedDependency,
  malformedSensitivePath,
  missingAttributes,
  movedProvider,
  newerTerraform,
  perInstanceProvider,
  providerNotLocked,
  repeatedField,
  staleDataSource,
  unparsableProvider,
  unsupportedCheckResult,
];
