id: azurerm/web-app-empty-win32-status
title: A web app whose auto-heal trigger has an empty win32_status
provider: hashicorp/azurerm
types: [azurerm_linux_web_app, azurerm_linux_web_app_slot, azurerm_windows_web_app, azurerm_windows_web_app_slot]
versions:
  - { introduced: 3.63.0, fixed: 3.71.0 }
effect: error
phase: upgrade
ordinary: true
when:
  - attribute: site_config[*].auto_heal_setting[*].trigger[*].status_code[*].win32_status
    equals: ""
message: win32_status is stored as an empty string. The provider made it a number without an upgrader.
advice: From 3.71.0 the argument is called win32_status_code; rename it if your configuration sets it.
signatures:
  - [azurerm_linux_web_app, a number is required]
  - [azurerm_windows_web_app, a number is required]
patch:
  safety: unsafe
  timing: after
  summary: set the empty win32_status to null
  risk: The edit follows from the type change and has not been tried. The next plan may show a change to the trigger.
  edits:
    - set: site_config[*].auto_heal_setting[*].trigger[*].status_code[*].win32_status
      value: null
      if: { equals: "" }
evidence:
  basis: source
  note: The field is a number from 3.63.0. It could not be migrated, so 3.71.0 renamed it.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/pull/23075
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/22843
