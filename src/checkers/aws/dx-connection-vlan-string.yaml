id: aws/dx-connection-vlan-string
title: A Direct Connect connection whose vlan_id is not a number
provider: hashicorp/aws
types: [aws_dx_connection]
versions:
  - { introduced: 5.1.0, fixed: 5.2.0 }
effect: error
ordinary: true
when:
  - { attribute: vlan_id, notMatches: '^\d+$' }
message: vlan_id is a string that holds no number. The provider made it a number without converting stored values.
advice: Until you can upgrade, stay on the release that wrote the state.
signatures:
  - [a number is required, aws_dx_connection]
patch:
  safety: unsafe
  timing: after
  summary: set the empty vlan_id to null
  risk: The cure is inferred from the error and has not been run.
  when:
    - { attribute: vlan_id, is: empty }
  edits:
    - { set: vlan_id, value: null }
evidence:
  basis: source
  note: The changelog gives the change of type in 5.1.0 and the fix in 5.2.0. That the stored string is empty is inferred from the error.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/issues/31743
    - https://github.com/hashicorp/terraform-provider-aws/pull/31735
