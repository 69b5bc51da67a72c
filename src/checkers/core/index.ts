import type { Rule } from '../../rules/rule';
import { byteOrderMark } from './byte-order-mark';
import { malformedCheckResult, unsupportedCheckResult } from './check-results';
import { dependencyCycle } from './dependency-cycle';
import { deposedObject } from './deposed-object';
import { duplicateInstance } from './duplicate-instance';
import { eachModeMismatch } from './each-mode-mismatch';
import { emptyResource } from './empty-resource';
import { erroredState } from './errored-state';
import { flatAttributes } from './flat-attributes';
import { invalidAddress } from './invalid-address';
import { invalidField, repeatedField } from './invalid-field';
import { invalidOutput } from './invalid-output';
import { legacyProviderAddress } from './legacy-provider-address';
import { lockedVersionOutsideConstraint } from './locked-version-outside-constraint';
import { malformedDependency } from './malformed-dependency';
import { malformedSensitivePath } from './malformed-sensitive-path';
import { managedTwice } from './managed-twice';
import { missingAttributes } from './missing-attributes';
import { newerTerraform } from './newer-terraform';
import { perInstanceProvider } from './per-instance-provider';
import { foreignProviderAddress, movedProvider, providerNotLocked } from './provider-addresses';
import { providerBlockMissing } from './provider-block-missing';
import { staleDataSource } from './stale-data-source';
import { taintedInstance } from './tainted-instance';
import { unconfiguredReplacement } from './unconfigured-replacement';
import { unparsableProvider } from './unparsable-provider';
import { unreadableConfiguration } from './unreadable-configuration';

export const CORE_RULES: readonly Rule[] = [
  byteOrderMark,
  dependencyCycle,
  deposedObject,
  duplicateInstance,
  eachModeMismatch,
  emptyResource,
  erroredState,
  flatAttributes,
  foreignProviderAddress,
  invalidAddress,
  invalidField,
  invalidOutput,
  legacyProviderAddress,
  lockedVersionOutsideConstraint,
  malformedCheckResult,
  malformedDependency,
  malformedSensitivePath,
  managedTwice,
  missingAttributes,
  movedProvider,
  newerTerraform,
  perInstanceProvider,
  providerBlockMissing,
  providerNotLocked,
  repeatedField,
  staleDataSource,
  taintedInstance,
  unconfiguredReplacement,
  unparsableProvider,
  unreadableConfiguration,
  unsupportedCheckResult,
];
