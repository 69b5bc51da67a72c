id: github/secret-schema-behind
title: An Actions secret that has not been upgraded to schema version 2
provider: [integrations/github, hashicorp/github]
types: [github_actions_secret]
versions:
  - { introduced: 6.11.0 }
effect: error
certainty: possible
ordinary: true
when:
  - schemaVersion: { below: 2 }
message: >-
  The instance is behind the provider's schema version 2. An apply upgrades it, but terraform show -json fails
  until then, and so do state commands that save to HCP Terraform.
advice: Run terraform apply -refresh-only once with the new version, without -target. Do not raise the number by hand.
signatures:
  - [github_actions_secret, in state does not match version 2 from the provider]
evidence:
  basis: source
  note: 6.11.0 raised the schema version to 2.
  links:
    - https://github.com/integrations/terraform-provider-github/issues/3221
