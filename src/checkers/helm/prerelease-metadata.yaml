id: helm/prerelease-metadata
title: A release written by a prerelease of helm 3
provider: hashicorp/helm
types: [helm_release]
versions:
  - { introduced: 3.0.0 }
effect: error
phase: upgrade
when:
  - schemaVersion: 1
  - { attribute: metadata, is: object }
message: >-
  metadata is an object under schema version 1, as 3.0.0-pre1 and 3.0.0-pre2 wrote it. The upgrader expects the list of
  helm 2 under that number.
advice: Apply the patch. Or remove the release from the state and import it again.
signatures:
  - ['AttributeName("metadata"): invalid JSON, expected "[", got "{"']
patch:
  safety: unsafe
  timing: after
  summary: set the schema version to 2
  risk: The prereleases cannot read the result, so merge the provider bump first.
  edits:
    - { setSchemaVersion: 2 }
evidence:
  basis: reproduced
  note: >-
    Fails on every release from 3.0.0 to 3.1.2, and passes with the patch on 3.0.0 and 3.1.2. The shape is from the
    source of the prereleases, which were not run. The upgrader of 3.1.2 still expects a list.
  links:
    - https://github.com/hashicorp/terraform-provider-helm/issues/1661
