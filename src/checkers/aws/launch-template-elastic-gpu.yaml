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
  - { attribute: elastic_gpu_specifications, isNot: absent }
message: >-
  aws 6 removed elastic_gpu_specifications. A full plan drops the stored key, but commands that decode the state without
  upgrading it fail on it.
advice: Run `terraform apply -refresh-only` once after the upgrade.
signatures:
  - ['unsupported attribute "elastic_gpu_specifications"']
evidence:
  basis: reported
  note: Reported with -refresh=false.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/pull/44195
