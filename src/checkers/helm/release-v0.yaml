id: helm/release-v0
title: A release last written by helm 2.8 or older
provider: hashicorp/helm
types: [helm_release]
versions:
  - { introduced: 3.0.0 }
via: 2.17.0
effect: error
ordinary: true
when:
  - schemaVersion: 0
message: The release is stored at schema version 0, and helm 3 can only upgrade version 1.
advice: Run `terraform apply -refresh-only` with helm 2.17.0 first.
signatures:
  - [expecting an implementation for version 0 upgrade, helm_release]
patch:
  safety: unsafe
  summary: Store the two defaults that helm 2.9 adds, and set the schema version to 1
  risk: helm 2.8 and older cannot read the result, so merge the provider bump first.
  edits:
    - { set: (pass_credentials|wait_for_jobs), if: { is: [absent, null] }, value: false }
    - { setSchemaVersion: 1 }
evidence:
  basis: source
  note: 3.1.2 has an upgrader for version 1 only. The patch repeats the upgrader of 2.9.0.
  links:
    - https://github.com/hashicorp/terraform-provider-helm/issues/1870
    - https://github.com/hashicorp/terraform-provider-helm/issues/1698
    - https://github.com/hashicorp/terraform-provider-helm/issues/1777
