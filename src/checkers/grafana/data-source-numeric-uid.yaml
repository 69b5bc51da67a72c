id: grafana/data-source-numeric-uid
title: A data source whose uid is all digits
provider: grafana/grafana
types: [grafana_data_source]
versions:
  - { introduced: 2.15.0, fixed: 2.19.0 }
effect: loss
ordinary: true
when:
  - { attribute: uid, matches: "^[0-9]{1,18}$" }
message: The uid is all digits. Once it is in the id, the refresh takes it for the data source's number and finds nothing, or another data source.
advice: If the data source has already left the state, import it again after upgrading.
signatures:
  - [datasource with ID, "is in Terraform state, but no longer exists in Grafana"]
evidence:
  basis: source
  note: 2.15.0 puts the uid in the id, and getDatasourceByUIDOrID treats whatever parses as an integer as a number. 2.19.0 tries the uid first.
  links:
    - https://github.com/grafana/terraform-provider-grafana/issues/1511
