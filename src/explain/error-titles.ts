// How the errors of Terraform, OpenTofu and the providers' SDKs begin.
// Case, white space and a leading "Error" do not count. The longest beginning that fits decides.
import type { Phase } from './explanation';

export interface ErrorKind {
  readonly phase: Phase;
  /** In our own words. */
  readonly summary: string;
  /** Overrides the usual next step of the phase. */
  readonly next?: string;
}

/** Each kind's titles are one to a line. */
export const ERROR_KINDS: readonly (ErrorKind & { readonly titles: string })[] = [
  {
    phase: 'lock',
    summary: 'Terraform could not lock the state',
    titles: `
      Error acquiring the state lock
      Error locking state
      Lock Info:`,
  },
  {
    phase: 'lock',
    summary: 'Terraform could not release the lock',
    titles: `
      Error releasing the state lock
      Failed to unlock state`,
  },
  {
    phase: 'init',
    summary: 'The root is not initialised for this configuration',
    titles: `
      Backend configuration changed
      Backend initialization required
      Could not load plugin
      Could not satisfy plugin requirements
      Inconsistent dependency lock file
      Initialization required
      Missing required provider
      Module not installed
      Module source has changed
      Module version requirements have changed
      Provider requirements cannot be satisfied
      Required plugins are not installed`,
  },
  {
    phase: 'init',
    summary: 'A provider or module could not be installed',
    next: 'Check its source, its version constraint and your access to it. Then run `terraform init -upgrade`.',
    titles: `
      Error accessing remote module registry
      Failed to download module
      Failed to install provider
      Failed to query available provider packages
      Failed to resolve provider packages
      Incompatible provider version
      Invalid provider registry host
      Module has no versions
      Module not found
      Unreadable module directory
      Unresolvable module version constraint`,
  },
  {
    phase: 'init',
    summary: 'A provider could not be started',
    next: 'Check that the provider is built for this platform and may be executed. Then run `terraform init` again.',
    titles: `
      Failed to instantiate provider
      Failed to load plugin schemas`,
  },
  {
    phase: 'init',
    summary: 'The configuration needs another version of Terraform or OpenTofu',
    next: 'Use a version that `required_version` allows.',
    titles: `
      Unsupported OpenTofu Core version
      Unsupported Terraform Core version`,
  },
  {
    phase: 'init',
    summary: 'The backend could not be set up',
    next: 'Check the backend block and its credentials. Then run `terraform init` again.',
    titles: `
      Backend initialization failed
      Error configuring S3 Backend
      Failed to get existing workspaces
      Invalid backend
      Unsupported backend type`,
  },
  {
    phase: 'load',
    summary: 'Terraform cannot load the state',
    titles: `
      Cannot read state file
      Duplicate resource instance in state
      Error loading state
      Error loading the state
      Error refreshing state
      Failed to load state
      Failed to read state
      Invalid legacy provider address
      Invalid output value saved in state
      Invalid output value type in state
      Invalid provider configuration address
      Invalid resource instance data in state
      Invalid resource instance metadata in state
      Invalid resource mode in state
      Provider configuration not present
      Provider instance not present
      State snapshot was created by
      Unsupported state file format`,
  },
  {
    phase: 'validate',
    summary: 'The configuration is not valid',
    titles: `
      Argument or block definition required
      Attribute must be a
      Attribute redefined
      Call to unknown function
      Conflicting configuration arguments
      Cycle:
      Duplicate
      Error in function call
      expected
      Inconsistent conditional result types
      Incorrect attribute value type
      Insufficient
      Invalid Attribute
      Invalid block definition
      Invalid character
      Invalid combination of arguments
      Invalid Configuration for Read-Only Attribute
      Invalid data source
      Invalid expression
      Invalid function argument
      Invalid index
      Invalid multi-line string
      Invalid or unknown key
      Invalid reference
      Invalid resource type
      Invalid value
      Missing Configuration for Required Attribute
      Missing newline after argument
      Missing required argument
      Missing resource instance key
      No configuration files
      No value for required variable
      Not enough list items
      Output refers to sensitive values
      Reference to undeclared
      Self-referential block
      Too many
      Unclosed configuration block
      Unsupported argument
      Unsupported attribute
      Unsupported block type
      Unterminated template string
      Value for unconfigurable attribute
      Variables not allowed`,
  },
  {
    phase: 'configure',
    summary: 'The provider cannot be configured',
    titles: `
      building AzureRM Client
      configuring Terraform AWS Provider
      Invalid provider configuration
      No valid credential sources found`,
  },
  {
    phase: 'upgrade',
    summary: 'A newer provider wrote this instance',
    next: 'Go back to the provider version that wrote the state, or to a later one, and run `terraform init -upgrade`.',
    titles: `
      Resource identity managed by newer provider version
      Resource instance managed by newer provider version`,
  },
  {
    phase: 'upgrade',
    summary: 'The provider cannot read the stored instance',
    titles: `
      Error Modifying Upgraded Resource State
      Failed to decode identity
      Failed to decode resource
      Failed to encode result of resource
      flatmap states cannot be unmarshaled
      Invalid resource identity upgrade
      Invalid resource state transformation
      Invalid resource state upgrade
      Missing Upgraded Resource
      no schema available for
      Unable to Move Resource State
      Unable to Read Previously Saved State
      Unable to Upgrade Resource`,
  },
  {
    phase: 'refresh',
    summary: 'The provider could not read an object',
    titles: `
      Cannot import non-existent remote object
      describing
      listing
      Missing Resource Identity After Read
      Provider produced null object
      reading
      refreshing
      retrieving
      Unexpected Identity Change`,
  },
  {
    phase: 'plan',
    summary: 'The plan cannot be made',
    titles: `
      Configuration for import target does not exist
      Import block target does not exist
      Instance cannot be destroyed
      Invalid count argument
      Invalid for_each
      Invalid planned change
      Moved resource instances excluded by targeting
      Provider produced invalid plan
      Resource already managed by
      Resource instance cannot be destroyed
      Resource postcondition failed
      Resource precondition failed`,
  },
  {
    phase: 'apply',
    summary: 'The provider contradicted its own plan',
    titles: `
      Provider produced inconsistent final plan
      Provider produced inconsistent result after apply
      Provider returned invalid result object after apply`,
  },
  {
    phase: 'apply',
    summary: 'The saved plan no longer fits the state',
    next: 'Make a new plan, and apply that.',
    titles: `
      Saved plan does not match the given state
      Saved plan is stale`,
  },
  {
    phase: 'apply',
    summary: 'The apply could not save the state',
    titles: `
      Error saving current state
      Failed to persist state to backend
      Failed to save state
      Failed to write state`,
  },
  {
    phase: 'apply',
    summary: 'A provisioner failed',
    titles: `
      file provisioner error
      local-exec provisioner error
      remote-exec provisioner error`,
  },
  {
    phase: 'apply',
    summary: 'The provider could not make a change',
    titles: `
      creating
      deleting
      Missing Resource State After
      modifying
      updating
      waiting for`,
  },
];
