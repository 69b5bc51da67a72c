id: kubernetes/null-identity
title: An identity whose values are all null
provider: hashicorp/kubernetes
versions:
  - { introduced: 2.38.0, fixed: 3.2.1 }
effect: error
when:
  - { field: identity, is: all-null }
message: >-
  Every value of the stored identity is null, as a create that failed or timed out leaves it. The next refresh reads the
  real identity and rejects it as a change.
advice: Or remove the identity from the state. The next refresh stores the right one.
signatures:
  - [Unexpected Identity Change, '"api_version":cty.NullVal(cty.String)']
patch:
  safety: unsafe
  summary: Remove the null identity
  risk: The cure is inferred and has not been run. The identity holds no value, so nothing is lost.
  edits:
    - { removeIdentity: true }
evidence:
  basis: source
  note: 2.38.0 to 3.2.0 are built with version 2.37.0 of the plugin SDK, which rejects the change. 3.2.1 has 2.38.2.
  links:
    - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2841
    - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2779
    - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2904
