id: aws/instance-v1-show
title: An EC2 instance that aws 6 has not upgraded yet
provider: hashicorp/aws
types: [aws_instance]
versions:
  - { introduced: 6.0.0 }
effect: error
certainty: possible
ordinary: true
when:
  - schemaVersion: 1
message: >-
  The instance is stored at schema version 1, and aws 6 is at 2. A plan upgrades it, but `terraform state show` and
  `terraform show -json` fail until the upgrade has been saved.
advice: Run `terraform apply -refresh-only` once after the upgrade. Do not raise the number by hand.
signatures:
  - [schema version 1 for aws_instance, in state does not match version 2 from the provider]
evidence:
  basis: reproduced
  note: >-
    `show -json` passes on 5.100.0, and fails on 6.0.0 and 6.46.0. `state show` fails on 6.0.0. Terraform compares the
    two numbers itself, so no later release can end it.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/issues/43131
