// What a forecast or a plan can find. These have no checker: the plan itself is the check.
import { observedRules } from '../rules/observed-rule';
import type { RuleInfo } from '../rules/rule';
import type { Change, Failure } from './outcome';

const OTHER_RELEASE = 'Try another release: --find-release looks for the nearest one that is clear.';
const MORE = '--show-provider-output prints all that was said, which may quote secrets.';

const rule = observedRules(
  'plan',
  'Found with --forecast or `tfdoctor plan`, by having Terraform plan with the real provider.',
);

export const PLAN_RULES: Readonly<Record<Failure['kind'] | Exclude<Change['action'], 'create'>, RuleInfo>> = {
  panic: rule(
    'panic',
    'The provider panics during the plan',
    'panic',
    'The provider crashes, which ends the plan.',
    `${OTHER_RELEASE} ${MORE}`,
  ),
  error: rule('error', 'The plan fails', 'error', 'The plan ends with an error.', `${OTHER_RELEASE} ${MORE}`),
  invalid: rule(
    'invalid',
    'The configuration is not valid for this version',
    'error',
    'Terraform plans nothing until the configuration is valid.',
    "Edit each line that the report names, together with the bump. The provider's upgrade guide says what replaces each argument. If a line is in a module that you do not own, move to a release of that module that supports this version.",
  ),
  hang: rule(
    'hang',
    'The provider does not answer during the plan',
    'error',
    'The provider did not answer in time, so the plan may never end.',
    OTHER_RELEASE,
  ),
  replace: rule(
    'replace',
    'The plan replaces this object',
    'replace',
    'Applying the plan destroys the object and creates a new one.',
    'If a default has changed, set the attribute in the configuration to the value that the object has now. Otherwise list it in `ignore_changes`, or try another release.',
  ),
  destroy: rule(
    'destroy',
    'The plan destroys this object',
    'loss',
    'Applying the plan destroys the object.',
    'Look at what its `count` or `for_each` is made from, since that value has changed. A `moved` block keeps the object under its new key.',
  ),
  update: rule(
    'update',
    'The plan changes this object',
    'replace',
    'Applying the plan updates the object in place.',
    'Read this part of the first plan. If a default has changed, set the attribute in the configuration to keep its value.',
  ),
  setting: rule(
    'setting',
    'The provider now needs a setting that its block does not give',
    'error',
    'The real plan stops here, unless its environment supplies the setting. A forecast does not have that environment.',
    'Set the argument in the provider block, or make sure that its environment variable or file is there wherever Terraform runs.',
  ),
  deprecated: rule(
    'deprecated',
    'The configuration uses something that is now deprecated',
    'error',
    'It still works, but a later release may remove it.',
    'Nothing has to change for this bump. `terraform validate` prints what the provider suggests.',
  ),
};
