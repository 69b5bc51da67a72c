id: github/repository-removed-branches
title: A repository with the branches attribute that github 5 removed
provider: [integrations/github, hashicorp/github]
types: [github_repository]
versions:
  - { introduced: 5.0.0 }
effect: error
certainty: possible
ordinary: true
when:
  - { attribute: branches, isNot: absent }
message: >-
  The instance holds branches, which 5.0 removed. An apply drops it, but commands that read the state without
  upgrading it, such as terraform show, fail.
advice: Run terraform apply -refresh-only once with the new version, without -target.
signatures:
  - ['unsupported attribute "branches"']
evidence:
  basis: source
  note: The attribute left the schema in 5.0.0, with no new schema version.
  links:
    - https://github.com/integrations/terraform-provider-github/issues/1343
