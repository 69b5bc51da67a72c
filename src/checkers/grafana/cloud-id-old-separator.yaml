id: grafana/cloud-id-old-separator
title: A Grafana Cloud id with a slash or an underscore for a separator
provider: grafana/grafana
types: [grafana_cloud_access_policy, grafana_cloud_access_policy_token, grafana_cloud_plugin_installation]
versions:
  - { introduced: 3.0.0 }
via: 2.19.4
effect: error
phase: refresh
ordinary: true
when:
  - { attribute: id, matches: "^[^:/_]+[/_][^:]+$" }
message: The id joins its two parts with a slash or an underscore, as older 2.x releases wrote it, and the refresh accepts only a colon.
advice: Apply once with 2.19.4, which rewrites the id, then move on.
signatures:
  - [does not match expected format, "region:policyId"]
  - [does not match expected format, "region:tokenId"]
  - [does not match expected format, "stackSlug:pluginSlug"]
patch:
  safety: unsafe
  timing: after
  summary: change the separator in the id to a colon
  risk: The release that wrote the old id cannot read the new one, so merge the version bump first.
  edits:
    - { replace: id, pattern: "[/_]", with: ":" }
evidence:
  basis: reproduced
  note: >-
    Against a mock server, 4.26.0 fails on such an access policy and refreshes the patched one. The other versions were read in the source.
    2.12.0 writes the old separators. 2.19.4 reads both and writes the colon, as the patch does. 3.0.0 drops the old ones. Unchanged in 4.45.1.
