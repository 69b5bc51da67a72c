id: databricks/metastore-assignment-slash-id
title: A metastore assignment whose id has a slash
provider: [databricks/databricks, databrickslabs/databricks]
types: [databricks_metastore_assignment]
versions:
  - { introduced: 1.24.0 }
effect: error
phase: refresh
when:
  - { attribute: id, matches: "^[0-9a-fA-F-]{36}/[0-9]+$" }
message: The id is METASTORE/WORKSPACE, and the refresh expects WORKSPACE|METASTORE.
advice: Rewrite the id, or remove the assignment from the state and import it as WORKSPACE|METASTORE.
signatures:
  - ["invalid ID: ", metastore assignment]
  - ["invalid ID: ", databricks_metastore_assignment]
patch:
  safety: safe
  summary: rewrite the id as WORKSPACE|METASTORE
  edits:
    - { replace: id, pattern: "^([^/]+)/([0-9]+)$", with: "$2|$1" }
evidence:
  basis: source
  note: >-
    The refresh ignores the id in 1.23.0 and splits it at "|" from 1.24.0. Both write the form that the patch gives.
    An upgrader that does the same was proposed, but 1.128.0 has none.
  links:
    - https://github.com/databricks/terraform-provider-databricks/issues/2783
    - https://github.com/databricks/terraform-provider-databricks/pull/2806
