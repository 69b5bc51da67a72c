id: grafana/rule-group-semicolon-id
title: A rule group whose id has a semicolon
provider: grafana/grafana
types: [grafana_rule_group]
versions:
  - { introduced: 3.0.0 }
via: 2.19.4
effect: error
phase: refresh
ordinary: true
when:
  - { attribute: id, matches: "^([0-9]+:)?[^:;]+;" }
message: The id joins folder and group with a semicolon, as releases before 2.15.0 wrote it, and the refresh accepts only a colon.
advice: Apply once with 2.19.4, which rewrites the id, then move on.
signatures:
  - [does not match expected format, "folderUID:title"]
  - [invalid ID, grafana_rule_group]
patch:
  safety: unsafe
  timing: after
  summary: change the semicolon in the id to a colon
  risk: Releases before 2.15.0 cannot read the new id, so merge the version bump first.
  when:
    # Early 3.x splits at every colon, so it could not read such a name either.
    - { attribute: id, notMatches: ";.*:" }
  edits:
    - { replace: id, pattern: ";", with: ":" }
evidence:
  basis: reproduced
  note: >-
    Against a mock server, 4.26.0 fails on it and refreshes the patched state. The other versions were read in the source.
    2.15.0 to 2.19.4 read both separators and write the colon, as the patch does. 3.0.0 drops the semicolon. Unchanged in 4.45.1.
  links:
    - https://github.com/grafana/terraform-provider-grafana/issues/1793
    - https://github.com/grafana/terraform-provider-grafana/issues/1535
