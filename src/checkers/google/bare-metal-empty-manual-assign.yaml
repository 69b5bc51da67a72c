id: google/bare-metal-empty-manual-assign
title: A bare metal cluster whose BGP address pool has an empty manual_assign
provider: [hashicorp/google, hashicorp/google-beta]
types: [google_gkeonprem_bare_metal_cluster]
versions:
  - { introduced: 6.43.0 }
effect: error
ordinary: true
when:
  - schemaVersion: 0
  - attribute: load_balancer[*].bgp_lb_config[*].address_pools[*].manual_assign
    equals: ""
message: A pool's manual_assign is stored as an empty string. The provider made it a boolean without converting stored values.
advice: Apply the patch. Or remove the cluster from the state and import it again.
signatures:
  - [a bool is required, google_gkeonprem_bare_metal_cluster]
patch:
  safety: safe
  timing: after
  summary: set each empty manual_assign to null
  edits:
    - set: load_balancer[*].bgp_lb_config[*].address_pools[*].manual_assign
      if: { equals: "" }
      value: null
evidence:
  basis: reproduced
  note: >-
    6.42.0 reads it; 6.43.0, 6.49.2 and 7.33.0 do not. All of them read the patched state. The earlier releases store an
    empty string for each pool that does not set it. The type still has no upgrader in 7.45.0.
