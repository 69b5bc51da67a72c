id: aws/launch-configuration-boolean-throughput
title: A launch configuration data source with a boolean throughput
provider: hashicorp/aws
types: [aws_launch_configuration]
mode: data
versions:
  - { introduced: 4.17.0, last: 4.17.0 }
effect: error
ordinary: true
when:
  - { attribute: "root_block_device[*].throughput", is: boolean }
message: throughput is stored as a boolean, and the provider now expects a number.
advice: Remove the data source with `terraform state rm`. The next plan reads it again.
signatures:
  - ["throughput: number is required"]
patch:
  safety: unsafe
  summary: Forget the data source's stored result
  risk: The result is missing until the next plan reads it again.
  edits:
    - { dropInstance: true }
evidence:
  basis: reported
  note: One report, on 4.17.0. That the stored value is a boolean is inferred from the error.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/issues/25204
