id: helm/empty-metadata
title: A release from helm 2 with no metadata
provider: hashicorp/helm
types: [helm_release]
versions:
  - { introduced: 3.0.0 }
via: 2.17.0
effect: error
phase: upgrade
when:
  - schemaVersion: 1
  - { attribute: metadata, is: [absent, null, empty] }
message: metadata is empty, and the upgrader of helm 3 insists on one entry.
advice: Run `terraform apply -refresh-only` with helm 2.17.0 first, which reads the metadata from the cluster.
signatures:
  - [Invalid old metadata format, Expected a non-empty list]
evidence:
  basis: reproduced
  note: Fails on 3.0.0 and 3.1.2, whose source still has the check, and passes on 2.17.0. The refresh was not run.
