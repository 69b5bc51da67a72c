id: aws/s3-identity-bucket-owner
title: An S3 bucket setting whose identity still has expected_bucket_owner
provider: hashicorp/aws
types: [aws_s3_bucket_server_side_encryption_configuration, aws_s3_bucket_versioning]
versions:
  - { introduced: 6.60.0, last: 6.60.0 }
effect: error
ordinary: true
when:
  - { field: identity.expected_bucket_owner, isNot: absent }
message: The stored identity has expected_bucket_owner, which the provider has since taken out of it.
advice: Run `terraform apply -refresh-only` with the new provider, or remove the identity.
signatures:
  - ['failed to decode identity: unsupported attribute "expected_bucket_owner"']
patch:
  safety: unsafe
  summary: Remove the identity
  risk: The identity is forgotten until the next refresh.
  edits:
    - { removeIdentity: true }
evidence:
  basis: reported
  note: One report, of an upgrade from 6.20.0 to 6.60.0.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/issues/49855
    - https://github.com/hashicorp/terraform-provider-aws/pull/46272
