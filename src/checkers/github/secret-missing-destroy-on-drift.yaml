id: github/secret-missing-destroy-on-drift
title: An Actions secret without destroy_on_drift
provider: [integrations/github, hashicorp/github]
types: [github_actions_secret]
versions:
  - { introduced: 6.7.5, last: 6.7.5 }
effect: replace
ordinary: true
when:
  - { attribute: destroy_on_drift, is: [absent, null] }
message: destroy_on_drift is not stored. It defaults to true, and a change to it replaces the secret.
advice: A replacement writes the configured value again, so it overwrites a secret that was changed outside Terraform.
signatures:
  - ["destroy_on_drift = true # forces replacement"]
patch:
  safety: unsafe
  summary: set destroy_on_drift to true
  risk: If the configuration sets destroy_on_drift to false, the secret is still replaced.
  edits:
    - { set: destroy_on_drift, value: true }
evidence:
  basis: reported
  note: Reported with 6.7.5.
  links:
    - https://github.com/integrations/terraform-provider-github/issues/2868
    - https://github.com/integrations/terraform-provider-github/pull/2820
