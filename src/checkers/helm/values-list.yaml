id: helm/values-list
title: A release from helm 2 that has values
provider: hashicorp/helm
types: [helm_release]
versions:
  - { introduced: 3.0.0, fixed: 3.0.1 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 1
  - { attribute: values, is: list }
message: values is a list, as it should be, but the upgrader reads it as a string.
advice: Until you can upgrade, stay on helm 2.17.0.
signatures:
  - ['AttributeName("values")', unsupported type json.Delim sent as tftypes.String]
evidence:
  basis: reproduced
  note: Fails on 3.0.0, also with an empty list. Passes on 2.17.0, and on every release from 3.0.1 to 3.1.2.
  links:
    - https://github.com/hashicorp/terraform-provider-helm/issues/1637
    - https://github.com/hashicorp/terraform-provider-helm/pull/1638
