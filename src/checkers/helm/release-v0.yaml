id: helm/release-v0
title: A release last written by helm 2.8 or older
provider: hashicorp/helm
types: [helm_release]
versions:
  - { introduced: 3.0.0 }
via: 2.17.0
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
message: The release is stored at schema version 0, and helm 3 can only upgrade version 1.
advice: Run `terraform apply -refresh-only` with helm 2.17.0 first.
signatures:
  - [expecting an implementation for version 0 upgrade, helm_release]
patch:
  safety: unsafe
  timing: after
  summary: store the two defaults that helm 2.9 adds, and set the schema version to 1
  risk: helm 2.8 and older cannot read the result, so merge the provider bump first.
  when:
    - { attribute: set_string, is: absent } # helm 3 rejects this key of helm 1, which only helm 2 drops
  edits:
    - { set: (pass_credentials|wait_for_jobs), if: { is: [absent, null] }, value: false }
    - { setSchemaVersion: 1 }
evidence:
  basis: reproduced
  note: >-
    Fails on every release from 3.0.0 to 3.1.2, and passes on 2.17.0. The patch repeats the upgrader of 2.9.0, and
    passes on 3.0.0 and 3.1.2. The source of 3.1.2 has no upgrader for version 0.
  links:
    - https://github.com/hashicorp/terraform-provider-helm/issues/1870
    - https://github.com/hashicorp/terraform-provider-helm/issues/1698
    - https://github.com/hashicorp/terraform-provider-helm/issues/1777
