id: vault/disable-remount-missing
title: An auth or secret backend with no disable_remount
provider: hashicorp/vault
types:
  - vault_ad_secret_backend
  - vault_auth_backend
  - vault_aws_secret_backend
  - vault_azure_secret_backend
  - vault_consul_secret_backend
  - vault_gcp_auth_backend
  - vault_gcp_secret_backend
  - vault_github_auth_backend
  - vault_jwt_auth_backend
  - vault_kmip_secret_backend
  - vault_ldap_auth_backend
  - vault_nomad_secret_backend
  - vault_okta_auth_backend
  - vault_rabbitmq_secret_backend
  - vault_terraform_cloud_secret_backend
versions:
  - { introduced: 3.9.0, fixed: 3.21.0 }
effect: error
certainty: possible
ordinary: true
when:
  - { attribute: disable_remount, is: [absent, null] }
message: >-
  disable_remount is not stored, since the backend is older than the argument. An apply can then stop with "inconsistent
  final plan", if the backend has an argument that is only known during the apply.
advice: To stay on an affected version, apply the patch. It stores the default, as the upgrader of 3.21.0 does.
signatures:
  - [".disable_remount: was cty.False, but now null"]
patch:
  safety: unsafe
  timing: after
  summary: store the default disable_remount, false
  risk: It repeats the provider's later upgrader, but has not been run.
  edits:
    - { set: disable_remount, value: false }
evidence:
  basis: source
  note: >-
    3.9.0 adds the argument to these types, and 3.21.0 adds an upgrader that stores false. The report is of an LDAP
    backend whose password was read during the apply.
  links:
    - https://github.com/hashicorp/terraform-provider-vault/pull/2037
    - https://github.com/hashicorp/terraform-provider-vault/issues/1917
