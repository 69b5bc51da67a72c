id: aws/launch-configuration-boolean-throughput
title: A launch configuration data source with a boolean throughput
provider: hashicorp/aws
types: [aws_launch_configuration]
mode: data
versions:
  - { introduced: 4.17.0, last: 4.23.0 }
effect: error
certainty: possible
ordinary: true
when:
  - { attribute: "root_block_device[*].throughput", is: boolean }
message: >-
  throughput is stored as a boolean, and the provider now expects a number. `terraform show -json` fails on it, and so
  do plans with an old Terraform.
advice: Remove the data source with `terraform state rm`. The next plan reads it again.
signatures:
  - [".root_block_device[0].throughput: number is required"]
patch:
  safety: unsafe
  timing: after
  summary: forget the data source's stored result
  risk: The result is missing until the next plan reads it again.
  edits:
    - { dropInstance: true }
evidence:
  basis: reproduced
  note: >-
    With 4.23.0, a plan fails on Terraform 0.13.7; 1.3.9 and 1.15.5 go on to read the data source again. `show -json`
    fails with 4.23.0 and passes with 4.14.0. 4.17.0 is from the report.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/issues/25204
