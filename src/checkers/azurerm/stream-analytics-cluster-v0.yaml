id: azurerm/stream-analytics-cluster-v0
title: A Stream Analytics cluster at schema version 0
provider: hashicorp/azurerm
types: [azurerm_stream_analytics_cluster]
versions:
  - { introduced: 3.34.0 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
message: The upgrader parses the id as that of a Kusto cluster, so it refuses every Stream Analytics cluster.
advice: Apply the patch. Or remove the cluster from the state and import it again.
signatures:
  - [Microsoft.StreamAnalytics/clusters/, staticMicrosoftKusto]
patch:
  safety: unsafe
  timing: after
  summary: set the schema version to 1
  risk: Releases before 3.34.0 cannot read the result, so merge the bump first.
  when:
    - attribute: id
      matches: ^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\.StreamAnalytics/clusters/
  edits:
    - { setSchemaVersion: 1 }
evidence:
  basis: reproduced
  note: >-
    3.28.0 reads it. 3.42.0, 3.62.1 and 4.74.0 fail, and read the patched state. The upgrader, which is only meant to
    correct the id's case, has used the wrong parser since 3.34.0 and still does in 5.2.0.
