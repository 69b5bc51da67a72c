id: aws/s3-identity-bucket-owner
title: An S3 bucket setting whose identity still has expected_bucket_owner
provider: hashicorp/aws
types: [aws_s3_bucket_server_side_encryption_configuration, aws_s3_bucket_versioning]
versions:
  - { introduced: 6.31.0, last: 6.60.0 }
effect: error
terraformOnly: true
certainty: possible
ordinary: true
when:
  - { field: identity.expected_bucket_owner, isNot: absent }
message: >-
  The stored identity has expected_bucket_owner, which aws 6.31 took out of it. A plan upgrades the instance and
  passes, but `terraform show -json` fails until the upgrade has been saved.
advice: Run `terraform apply -refresh-only` once after the upgrade, or remove the identity.
signatures:
  - ['failed to decode identity: unsupported attribute "expected_bucket_owner"']
  - [resource identity schema version 0 for aws_s3_bucket_, does not match version 1 from the provider]
patch:
  safety: unsafe
  timing: after
  summary: remove the identity
  risk: The identity is forgotten until the next refresh.
  edits:
    - { removeIdentity: true }
evidence:
  basis: reproduced
  note: >-
    For aws_s3_bucket_versioning, `show -json` passes on 6.30.0 and fails on 6.31.0, 6.32.0 and 6.46.0, where plans
    pass. A refresh cures it on 6.46.0, and so does the patch. The other type and 6.60.0 are from the report.
    OpenTofu's source shows that it does not hold a stored identity to the provider's schema.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/issues/49855
    - https://github.com/hashicorp/terraform-provider-aws/pull/46272
