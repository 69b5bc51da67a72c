id: grafana/data-source-numeric-id
title: A data source stored under its number instead of its uid
provider: grafana/grafana
types: [grafana_data_source]
versions:
  - { introduced: 3.0.0 }
via: 2.19.4
effect: loss
ordinary: true
when:
  - { attribute: id, matches: "^([0-9]+:)?[0-9]+$" }
  # A uid can be all digits too, and then the id may be right.
  - any:
      - not: { attribute: uid, matches: "^[0-9]+$" }
      - all:
          - { attribute: id, differsFrom: "{uid}" }
          - { attribute: id, differsFrom: "{org_id}:{uid}" }
message: The id holds the data source's number, and the refresh looks it up as a uid. It finds nothing, forgets the data source and plans to create it again.
advice: Apply once with 2.19.4, which rewrites the id, then move on.
signatures:
  - [datasource with ID, "is in Terraform state, but no longer exists in Grafana"]
patch:
  safety: unsafe
  timing: after
  summary: put the uid in place of the number in the id
  risk: Whatever refers to this id sees a new value, and a release before 2.15.0 writes the number back.
  edits:
    - { replace: id, pattern: "[0-9]+$", with: "{uid}" }
evidence:
  basis: reproduced
  note: >-
    Against a mock server, 4.26.0 forgets it and keeps the patched one. The other versions were read in the source.
    2.15.0 to 2.19.4 look up a number and write the uid, as the patch does. From 3.0.0 only GetDataSourceByUID is called. Unchanged in 4.45.1.
  links:
    - https://github.com/grafana/terraform-provider-grafana/issues/1594
