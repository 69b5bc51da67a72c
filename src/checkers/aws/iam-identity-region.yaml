id: aws/iam-identity-region
title: A region in the identity of an IAM role
provider: hashicorp/aws
types: [aws_iam_role]
versions:
  - { introduced: 6.0.0, last: 6.46.0 }
effect: error
terraformOnly: true
when:
  - { field: identity.region, isNot: absent }
message: The stored identity has a region. The identity of a role has none, so Terraform cannot decode it.
advice: Remove the identity from the state. The next refresh stores the right one.
signatures:
  - ['failed to decode identity: unsupported attribute "region"']
patch:
  safety: unsafe
  summary: remove the identity
  risk: The identity is forgotten until the next refresh.
  edits:
    - { removeIdentity: true }
evidence:
  basis: reproduced
  note: >-
    A plan fails on 6.0.0 and 6.46.0. With the identity removed, a refresh on 6.46.0 against a mock IAM API stores the
    right one. No release is known to write such an identity.
    OpenTofu's source shows that it does not hold a stored identity to the provider's schema.
