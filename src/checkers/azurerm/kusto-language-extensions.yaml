id: azurerm/kusto-language-extensions
title: A Kusto cluster whose language extensions are strings
provider: hashicorp/azurerm
types: [azurerm_kusto_cluster]
versions:
  - { introduced: 4.0.0, fixed: 4.42.0 }
effect: error
phase: upgrade
ordinary: true
when:
  - { attribute: "language_extensions[*]", is: string }
message: language_extensions is stored as strings. 4.0.0 made them blocks, and the upgrader for that came only later.
advice: >-
  Upgrade from 3.x straight to 4.42.0 or later. In the configuration, write each extension as a block with a name and
  an image.
signatures:
  - ["missing expected {", azurerm_kusto_cluster]
evidence:
  basis: source
  note: >-
    They are strings in 3.117.0 and blocks in 4.41.0, both at schema version 1. The changelog of 4.42.0, which adds the
    upgrader, advises coming straight from 3.x.
