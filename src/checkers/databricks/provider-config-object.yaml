id: databricks/provider-config-object
title: A library, monitor or share last written by 1.114.0
provider: databricks/databricks
types: [databricks_library, databricks_quality_monitor, databricks_share]
versions:
  - { introduced: 1.114.1 }
effect: error
phase: upgrade
when:
  - schemaVersion: 0
  - { attribute: provider_config, is: object }
message: provider_config is stored as an object, as 1.114.0 wrote it, and later releases expect a list and have no upgrader.
advice: >-
  Edit the state once. If your configuration sets provider_config, put the object in a list.
  If it does not, set it to null; a list would make the next plan replace a library.
signatures:
  - ["missing expected [", databricks_library]
  - ["missing expected [", databricks_quality_monitor]
  - ["missing expected [", databricks_share]
evidence:
  basis: source
  note: The changelog of 1.115.0 describes the fault and both edits. Which is right depends on the configuration, so there is no patch. 1.128.0 has no upgrader.
  links:
    - https://github.com/databricks/terraform-provider-databricks/issues/5669
