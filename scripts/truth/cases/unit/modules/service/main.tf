variable "name" {}

variable "lengths" {
  type = map(number)
}

resource "random_password" "user" {
  for_each    = var.lengths
  length      = each.value
  min_special = 1
  keepers     = { service = var.name }
}

resource "random_uuid" "tenant" {}

resource "tls_private_key" "service" {
  algorithm = "ECDSA"
}

resource "tls_self_signed_cert" "service" {
  key_algorithm         = "ECDSA"
  private_key_pem       = tls_private_key.service.private_key_pem
  validity_period_hours = 8760
  allowed_uses          = ["server_auth"]
  subject {
    common_name = var.name
  }
}
