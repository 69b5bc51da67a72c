data "archive_file" "handler" {
  type        = "zip"
  source_dir  = "${path.module}/handler"
  output_path = "${path.module}/out/handler.zip"
}

resource "null_resource" "upload" {
  triggers = { hash = data.archive_file.handler.output_base64sha256 }
}

resource "tls_private_key" "deploy" {
  algorithm = "RSA"
}

resource "tls_private_key" "signing" {
  algorithm = "ECDSA"
}

data "tls_public_key" "deploy" {
  private_key_pem = tls_private_key.deploy.private_key_pem
}

resource "local_file" "key" {
  filename          = "${path.module}/out/id_rsa"
  sensitive_content = tls_private_key.deploy.private_key_pem
  file_permission   = "0600"
}

resource "local_file" "authorized" {
  filename = "${path.module}/out/authorized_keys"
  content  = data.tls_public_key.deploy.public_key_openssh
}

resource "local_file" "settings" {
  filename = "${path.module}/out/settings.json"
  content  = jsonencode({ token = "canary-token" })
}

data "local_file" "handler" {
  filename = "${path.module}/handler/index.js.txt"
}

data "null_data_source" "values" {
  inputs = { source = data.local_file.handler.content }
}

resource "null_resource" "lint" {
  triggers = data.null_data_source.values.outputs
}
