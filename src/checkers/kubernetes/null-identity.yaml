id: kubernetes/null-identity
title: An identity whose values are all null
provider: hashicorp/kubernetes
versions:
  - { introduced: 2.37.1, fixed: 3.2.1 }
effect: error
phase: refresh
when:
  - { field: identity, is: all-null }
  - { attribute: manifest, is: absent } # kubernetes_manifest does not use the plugin SDK, which makes the check
message: >-
  Every value of the stored identity is null, as a create that failed or timed out leaves it. The next refresh reads the
  real identity and rejects it as a change.
advice: To stay on an affected version, remove the identity from the state. The next refresh stores the right one.
signatures:
  - [Unexpected Identity Change, '"api_version":cty.NullVal(cty.String)']
patch:
  safety: safe
  summary: remove the null identity
  edits:
    - { removeIdentity: true }
evidence:
  basis: reproduced
  note: >-
    A config map, refreshed against a mock API server, fails on 2.37.1, 2.38.0 and 3.1.0. With the identity removed,
    each plans no changes and stores the right one. Other types have identities from 2.38.0. The fix in 3.2.1 is from
    the changelog.
  links:
    - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2841
    - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2779
    - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2904
