id: vault/ssh-ca-key-type-missing
title: An SSH certificate authority with no key_type
provider: hashicorp/vault
types: [vault_ssh_secret_backend_ca]
versions:
  - { introduced: 4.3.0, fixed: 4.4.0 }
effect: replace
ordinary: true
when:
  - { attribute: key_type, is: [absent, null] }
message: key_type is not stored, so its new default is planned as a change. Applying that replaces the signing key.
advice: Do not apply a plan that replaces it.
signatures:
  - [vault_ssh_secret_backend_ca, 'key_type = "ssh-rsa" # forces replacement']
patch:
  safety: unsafe
  timing: after
  summary: store the default key_type, ssh-rsa
  risk: It repeats the provider's later upgrader, but has not been run. A configuration that sets another type still replaces the key.
  edits:
    - { set: key_type, value: ssh-rsa }
evidence:
  basis: source
  note: 4.3.0 adds key_type with a default that forces replacement, and 4.4.0 adds an upgrader that stores it.
  links:
    - https://github.com/hashicorp/terraform-provider-vault/pull/2308
