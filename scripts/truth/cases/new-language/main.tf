terraform {
  required_providers {
    time = { source = "hashicorp/time" }
  }
}

ephemeral "random_password" "db" {
  length = 20
}

resource "time_static" "born" {}

resource "vault_mount" "kv" {
  path        = "apps"
  type        = "kv"
  options     = { version = "2" }
  description = "Since ${provider::time::rfc3339_parse(time_static.born.rfc3339).year}"
}

resource "vault_kv_secret_v2" "db" {
  mount                = vault_mount.kv.path
  name                 = "db"
  data_json_wo         = jsonencode({ password = ephemeral.random_password.db.result })
  data_json_wo_version = 1
}

resource "tls_private_key" "ca" {
  algorithm = "ED25519"
}

resource "tls_self_signed_cert" "ca" {
  private_key_pem       = tls_private_key.ca.private_key_pem
  is_ca_certificate     = true
  validity_period_hours = 8760
  allowed_uses          = ["cert_signing"]
  subject {
    common_name = "canary-ca"
  }
}

resource "vault_kv_secret_v2" "ca" {
  mount     = vault_mount.kv.path
  name      = "ca"
  data_json = jsonencode({ certificate = tls_self_signed_cert.ca.cert_pem })
}

data "vault_kv_secrets_list_v2" "all" {
  mount      = vault_mount.kv.path
  depends_on = [vault_kv_secret_v2.ca, vault_kv_secret_v2.db]
}

resource "vault_policy" "read" {
  name   = "read"
  policy = join("\n", [for name in data.vault_kv_secrets_list_v2.all.names : "path \"apps/data/${name}\" { capabilities = [\"read\"] }"])
}

resource "terraform_data" "restart" {
  lifecycle {
    replace_triggered_by = [vault_kv_secret_v2.ca]
  }
}

check "approle" {
  data "vault_auth_backends" "all" {}

  assert {
    condition     = contains(data.vault_auth_backends.all.paths, "token")
    error_message = "Tokens are disabled."
  }
}
