id: datadog/monitor-removed-attributes
title: A monitor with attributes that datadog 3 removed
provider: datadog/datadog
types: [datadog_monitor]
versions:
  - { introduced: 3.0.0 }
effect: error
certainty: possible
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: (silenced|thresholds|threshold_windows), isNot: absent }
message: >-
  The instance holds an attribute that 3.0 removed. An apply drops it, but commands that read the state without
  upgrading it, such as terraform show, fail.
advice: Run terraform apply -refresh-only once with the new version, without -target.
signatures:
  - ['unsupported attribute "silenced"']
  - [datadog_monitor, 'unsupported attribute "thresholds"']
  - ['unsupported attribute "threshold_windows"']
evidence:
  basis: source
  note: The three attributes left the schema in 3.0.0, with no new schema version.
  links:
    - https://github.com/DataDog/terraform-provider-datadog/issues/1545
