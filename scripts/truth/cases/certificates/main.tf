resource "time_rotating" "yearly" {
  rotation_years = 1
}

resource "time_static" "born" {}

resource "time_offset" "review" {
  offset_days = 90
}

resource "time_sleep" "settle" {
  create_duration = "1ms"
  triggers        = { ca = tls_self_signed_cert.ca.id }
}

resource "tls_private_key" "ca" {
  algorithm   = "ECDSA"
  ecdsa_curve = "P384"
}

resource "tls_self_signed_cert" "ca" {
  private_key_pem       = tls_private_key.ca.private_key_pem
  is_ca_certificate     = true
  validity_period_hours = 87600
  allowed_uses          = ["cert_signing", "crl_signing"]
  subject {
    common_name  = "canary-ca"
    organization = "Example"
  }
}

resource "tls_private_key" "host" {
  for_each  = toset(["api", "web"])
  algorithm = "ED25519"
}

resource "tls_cert_request" "host" {
  for_each        = tls_private_key.host
  private_key_pem = each.value.private_key_pem
  dns_names       = ["${each.key}.example.test"]
  subject {
    common_name = each.key
  }
}

resource "tls_locally_signed_cert" "host" {
  for_each              = tls_cert_request.host
  cert_request_pem      = each.value.cert_request_pem
  ca_private_key_pem    = tls_private_key.ca.private_key_pem
  ca_cert_pem           = tls_self_signed_cert.ca.cert_pem
  validity_period_hours = 8760
  allowed_uses          = ["server_auth"]
}

data "tls_public_key" "ca" {
  private_key_pem = tls_private_key.ca.private_key_pem
}

resource "local_sensitive_file" "bundle" {
  filename = "${path.module}/out/bundle.pem"
  content  = join("", [tls_self_signed_cert.ca.cert_pem, tls_locally_signed_cert.host["api"].cert_pem])
}

resource "local_file" "fingerprint" {
  filename = "${path.module}/out/fingerprint"
  content  = data.tls_public_key.ca.public_key_fingerprint_md5
}
