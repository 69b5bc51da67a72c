// In which phase of a run a failure happened.
import type { Phase } from './explanation';
import type { LoggedError } from './logged-errors';

const CALLS: readonly [RegExp, Phase][] = [
  [/^(Get|Stop)/, 'init'],
  [/^(Validate|Prepare)/, 'validate'],
  [/^Configure/, 'configure'],
  [/^(Upgrade|Move)/, 'upgrade'],
  [/^(Read|Import|Open)/, 'refresh'],
  [/^(Plan|Call)/, 'plan'],
  [/^Apply/, 'apply'],
];

export const phaseOfCall = (call: string | undefined): Phase | undefined =>
  CALLS.find(([pattern]) => call && pattern.test(call))?.[1];

/** For a stack that was cut short, or is of another goroutine: the names that providers give their functions. */
const FRAMES: readonly [RegExp, Phase][] = [
  [/upgrade(?<!WithoutUpgrade)|migrate/i, 'upgrade'],
  [/(Create|Update|Delete|\.Apply|\.create|\.update|\.delete)(Context)?[ .]/, 'apply'],
  [/Diff[ .]|ModifyPlan|PlanModify/, 'plan'],
  [/Read(Context)?[ .]|\.read |Refresh/, 'refresh'],
  [/[cC]onfigure/, 'configure'],
  [/[vV]alidate/, 'validate'],
];

export const phaseOfFrames = (frames: readonly string[]): Phase | undefined =>
  FRAMES.find(([pattern]) => frames.some((frame) => pattern.test(frame)))?.[1];

/** Terraform's own errors and those of the providers' SDKs, without white space. The first that fits counts. */
const ERRORS: readonly [RegExp, Phase, summary: string][] = [
  [/^(Error(acquiring|releasing)thestatelock|lockingstate)/, 'lock', 'The state is locked'],
  [
    /^(Inconsistentdependencylockfile|Requiredplugins|Failedto(query|install|resolve)\w*provider|Incompatibleprovider|Modulenotinstalled|Modulesourcehaschanged|Moduleversionrequirements|Failedtodownloadmodule|Backend(initializationrequired|configurationchanged)|Initializationrequired|Couldnot(loadplugin|retrievethelist)|Failedtoloadpluginschemas|Unsupported(Terraform|OpenTofu)Coreversion|Missingrequiredprovider|Unavailableprovider|Failedtogetexistingworkspaces)/i,
    'init',
    'The root is not initialised for these versions',
  ],
  [
    /^((Error)?(loading|refreshing)(the)?state|Failedto(load|read|refresh|decode|parse)(the)?state|Unsupportedstatefile|Invalid\w{0,40}instate|Duplicateresourceinstanceinstate|Invalidlegacyprovideraddress|Providerconfigurationnotpresent|Invalidproviderconfigurationaddress)/i,
    'load',
    'Terraform cannot load the state',
  ],
  [/^Resourceinstancemanagedbynewerprovider/, 'upgrade', 'A newer provider wrote this instance'],
  [
    /^(UnabletoUpgradeResource|UnabletoReadPreviouslySaved|Failedtounmarshalpriorstate|Failedtodecode(resource|identity|prior)|Invalidresourceinstancedata|Invalidresourcestateupgrade|noschemaavailablefor|UpgradedStateMissing)|^.{0,80}(upgrad|migrat)\w{0,20}state|Upgrade(Resource)?State/i,
    'upgrade',
    'The provider cannot read the stored instance',
  ],
  [
    /^(Invalidproviderconfiguration|Novalidcredentialsources|(Error)?configuring|buildingAzureRMClient)/i,
    'configure',
    'The provider cannot be configured',
  ],
  [
    /^(Unsupported(argument|blocktype|attribute)|Missing(requiredargument|ConfigurationforRequired)|Invalid(resourcetype|datasource|orunknownkey|combination|Attribute|Configuration|value|reference|functionargument|expression|blockdefinition)|Incorrectattributevaluetype|Conflictingconfiguration|Insufficient|Toomany|Valueforunconfigurable|Referencetoundeclared|Novalueforrequiredvariable|Argumentorblock|Unclosedconfiguration|Duplicate|Cycle:|expected)/i,
    'validate',
    'The configuration is not valid',
  ],
  [
    /^Providerproduced(inconsistent(result|final)|invalidobjectafterapply)/,
    'apply',
    'The provider contradicted its own plan',
  ],
  [/^(Failedto(save|persist)state|Savedplanisstale)/, 'apply', 'The apply could not be finished'],
  [
    /^(Providerproducedinvalidplan|Instancecannotbedestroyed|Invalid(count|for_each)argument|Resource(pre|post)condition)/,
    'plan',
    'The plan cannot be made',
  ],
  [/^(Error)?:?(creating|updating|deleting|modifying|waitingfor)/i, 'apply', 'The provider could not make a change'],
  [
    /^(Error)?:?(reading|retrieving|listing|describing|refreshing)/i,
    'refresh',
    'The provider could not read an object',
  ],
];

export function classify({ squashed, address, type }: LoggedError): { phase: Phase; summary: string } {
  const [, phase, summary] = ERRORS.find(([pattern]) => pattern.test(squashed)) ?? [];
  if (phase && summary) return { phase, summary };
  if (address && !type) return { phase: 'configure', summary: 'The provider cannot be configured' };
  if (address?.includes(`data.${type}.`)) return { phase: 'refresh', summary: 'A data source failed' };
  return { phase: 'unknown', summary: 'An error of the provider or of Terraform' };
}
