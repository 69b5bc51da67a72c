id: aws/identity-after-downgrade
title: An identity left by aws 6 after going back to aws 5
provider: hashicorp/aws
versions:
  - { fixed: 6.0.0 }
effect: error
terraformOnly: true
certainty: possible
ordinary: true
when:
  - { field: identity, is: object }
message: The instance has an identity, which aws 5 knows nothing of. A plan passes, but `terraform show -json` fails.
advice: Use the release that wrote the state if you can. To stay on aws 5, remove the identity.
signatures:
  - ['failed to decode identity: unsupported attribute "account_id"']
  - [no resource identity schema found for aws_]
patch:
  safety: unsafe
  timing: after
  summary: remove the identity
  risk: The identity is forgotten until a refresh with aws 6 stores it again.
  edits:
    - { removeIdentity: true }
evidence:
  basis: reproduced
  note: >-
    On 5.100.0 with Terraform 1.15.5, `show -json` fails, and passes once the identity is removed. A plan passes, with
    or without a refresh; the error that the report gives for a plan was not seen.
    OpenTofu's source shows that it does not hold a stored identity to the provider's schema.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/issues/43178
