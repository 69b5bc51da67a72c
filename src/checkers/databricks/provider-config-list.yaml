id: databricks/provider-config-list
title: A library, monitor or share whose provider_config is a list
provider: databricks/databricks
types: [databricks_library, databricks_quality_monitor, databricks_share]
versions:
  - { introduced: 1.114.0, fixed: 1.114.1 }
effect: error
phase: upgrade
ordinary: true
when:
  - { attribute: provider_config, is: list }
message: provider_config is stored as a list, and this release made it an object with no upgrader.
advice: Skip 1.114.0 and do not edit the state for it. Later releases expect the list again.
signatures:
  - ["missing expected {", databricks_library]
  - ["missing expected {", databricks_quality_monitor]
  - ["missing expected {", databricks_share]
evidence:
  basis: source
  note: The three resources use an object in 1.114.0 only. 1.114.1 is the same commit as 1.113.0, and the changelog of 1.115.0 describes the fault.
  links:
    - https://github.com/databricks/terraform-provider-databricks/issues/5669
    - https://github.com/databricks/terraform-provider-databricks/pull/5850
