id: aws/launch-template-elastic-gpu
title: A launch template that still stores elastic_gpu_specifications
provider: hashicorp/aws
types: [aws_launch_template]
versions:
  - { introduced: 6.0.0 }
effect: error
certainty: possible
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: elastic_gpu_specifications, isNot: absent }
message: >-
  aws 6 removed elastic_gpu_specifications, and the state still has the key. A plan upgrades the instance and passes,
  but `terraform show -json` fails until the upgrade has been saved.
advice: Run `terraform apply -refresh-only` once after the upgrade.
signatures:
  - ['unsupported attribute "elastic_gpu_specifications"']
  - [schema version 0 for aws_launch_template, does not match version 1 from the provider]
evidence:
  basis: reproduced
  note: >-
    `show -json` passes on 5.100.0. It fails on the key on 6.0.0, and on the schema version on 6.46.0, so the upgrader
    that was added does not end it. Plans with -refresh=false are reported to fail too.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/pull/44195
    - https://github.com/hashicorp/terraform-provider-aws/issues/44133
