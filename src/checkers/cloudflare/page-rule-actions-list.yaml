id: cloudflare/page-rule-actions-list
title: A page rule whose actions are still a list
provider: cloudflare/cloudflare
types: [cloudflare_page_rule]
versions:
  - { introduced: 5.0.0, fixed: 5.19.0 }
effect: error
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: actions, is: list }
message: actions is stored as a list, as cloudflare 4 wrote it. cloudflare 5 expects an object.
advice: To stay on an affected version, remove the rule from the state and import it again. Fields inside actions changed shape too.
signatures:
  - ['AttributeName("actions"): invalid JSON, expected "{", got "["', cloudflare_page_rule]
evidence:
  basis: source
  note: 5.19.0 added an upgrader from the shape of cloudflare 4.
  links:
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/5259
