id: github/secret-missing-destroy-on-drift
title: An Actions secret without destroy_on_drift
provider: [integrations/github, hashicorp/github]
types: [github_actions_organization_secret, github_actions_secret]
versions:
  - { introduced: 6.7.4, fixed: 6.8.0, recommended: 6.11.0 }
  - { introduced: 6.8.2, fixed: 6.10.0, recommended: 6.11.0 }
effect: replace
ordinary: true
when:
  - { attribute: destroy_on_drift, is: [absent, null] }
message: destroy_on_drift is not stored. It defaults to true, and a change to it replaces the secret.
advice: Do not apply a plan that replaces the secret. That would overwrite a value that was changed outside Terraform.
signatures:
  - ["destroy_on_drift = true # forces replacement"]
patch:
  safety: unsafe
  timing: after
  summary: set destroy_on_drift to true
  risk: If the configuration sets destroy_on_drift to false, the secret is still replaced.
  edits:
    - { set: destroy_on_drift, value: true }
evidence:
  basis: source
  note: >-
    The attribute forces a replacement in 6.7.4, 6.7.5 and 6.8.2 to 6.10.2. Until 6.10.0 the migration that should
    fill it in is of the kind that runs only on flat attributes. The one in 6.10 fills in a missing key at schema
    version 0, but not a null.
  links:
    - https://github.com/integrations/terraform-provider-github/issues/2868
    - https://github.com/integrations/terraform-provider-github/pull/2820
