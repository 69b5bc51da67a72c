variable "pepper" {
  sensitive = true
}

data "terraform_remote_state" "shared" {
  backend = "local"
  config  = { path = "../../shared/terraform.tfstate" }
}

module "login" {
  source   = "../../modules/login"
  for_each = toset(data.terraform_remote_state.shared.outputs.teams)
  pepper   = var.pepper
}

resource "random_id" "suffix" {
  byte_length = 4
  prefix      = "${terraform.workspace}-"
  keepers     = { image = null }
}

resource "random_shuffle" "zones" {
  input        = ["a", "b", "c"]
  result_count = 2
}

resource "random_integer" "priority" {
  count = 2
  min   = 1
  max   = 500
}

resource "random_string" "token" {
  length      = 16
  min_numeric = 3
}

resource "terraform_data" "deploy" {
  input = random_string.token.result
}
