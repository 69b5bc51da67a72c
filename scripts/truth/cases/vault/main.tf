variable "password" {
  sensitive = true
}

provider "vault" {}

provider "vault" {
  alias                 = "short"
  max_lease_ttl_seconds = 600
}

resource "vault_mount" "kv" {
  path = "apps"
  type = "kv"
}

resource "vault_generic_secret" "db" {
  path      = "${vault_mount.kv.path}/db"
  data_json = jsonencode({ password = var.password })
}

data "vault_generic_secret" "db" {
  provider = vault.short
  path     = vault_generic_secret.db.path
}

data "vault_policy_document" "read" {
  rule {
    path         = "apps/*"
    capabilities = ["read", "list"]
  }
}

resource "vault_policy" "read" {
  name   = "read"
  policy = data.vault_policy_document.read.hcl
}

resource "vault_auth_backend" "approle" {
  type = "approle"
}

resource "vault_approle_auth_backend_role" "ci" {
  backend        = vault_auth_backend.approle.path
  role_name      = "ci"
  token_policies = [vault_policy.read.name]
  token_ttl      = 600
}

resource "vault_approle_auth_backend_role_secret_id" "ci" {
  backend   = vault_auth_backend.approle.path
  role_name = vault_approle_auth_backend_role.ci.role_name
}

resource "vault_identity_entity" "robot" {
  name     = "robot"
  metadata = { hint = sha1(data.vault_generic_secret.db.data["password"]) }
}

resource "vault_identity_group" "robots" {
  name              = "robots"
  policies          = [vault_policy.read.name]
  member_entity_ids = [vault_identity_entity.robot.id]
}

resource "vault_mount" "transit" {
  path = "transit"
  type = "transit"
}

resource "vault_transit_secret_backend_key" "orders" {
  backend = vault_mount.transit.path
  name    = "orders"
}

resource "vault_mount" "pki" {
  path                  = "pki"
  type                  = "pki"
  max_lease_ttl_seconds = 31536000
}

resource "vault_pki_secret_backend_root_cert" "ca" {
  backend     = vault_mount.pki.path
  type        = "internal"
  common_name = "example.test"
  ttl         = "8000h"
}

resource "vault_pki_secret_backend_role" "web" {
  backend          = vault_pki_secret_backend_root_cert.ca.backend
  name             = "web"
  allowed_domains  = ["example.test"]
  allow_subdomains = true
  key_usage        = ["DigitalSignature"]
}

resource "vault_pki_secret_backend_cert" "web" {
  backend     = vault_mount.pki.path
  name        = vault_pki_secret_backend_role.web.name
  common_name = "web.example.test"
}

resource "vault_token_auth_backend_role" "batch" {
  role_name        = "batch"
  allowed_policies = [vault_policy.read.name]
}
