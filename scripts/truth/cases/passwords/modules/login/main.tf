variable "pepper" {
  sensitive = true
}

resource "random_password" "this" {
  length           = 24
  number           = false
  override_special = "_-"
  keepers          = { pepper = var.pepper }
}

resource "random_string" "user" {
  length  = 8
  special = false
  upper   = false
}

resource "null_resource" "register" {
  triggers = { user = random_string.user.result }
}
