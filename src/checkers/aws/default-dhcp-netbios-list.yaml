id: aws/default-dhcp-netbios-list
title: Default DHCP options whose NetBIOS name servers are a list
provider: hashicorp/aws
types: [aws_default_vpc_dhcp_options]
versions:
  - { introduced: 4.23.0 }
effect: error
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: netbios_name_servers, is: list }
message: netbios_name_servers is stored as a list. The provider made it a string without converting stored values.
advice: >-
  Apply the patch, or remove the resource from the state and apply. That only adopts the default options again, and
  creates nothing.
signatures:
  - [string is required, aws_default_vpc_dhcp_options]
patch:
  safety: safe
  timing: after
  summary: set the empty netbios_name_servers to null
  when:
    - { attribute: netbios_name_servers, is: empty }
  edits:
    - { set: netbios_name_servers, value: null }
evidence:
  basis: reproduced
  note: >-
    4.14.0 reads it; 4.23.0, 4.67.0 and 6.46.0 do not. All of them read the patched state. The releases between 4.14.0
    and 4.23.0 were not run. A refresh clears each option that is not set, which leaves an empty list.
