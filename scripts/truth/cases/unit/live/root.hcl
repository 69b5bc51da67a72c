remote_state {
  backend  = "local"
  config   = { path = "${get_terragrunt_dir()}/unit.tfstate" }
  generate = { path = "backend.tf", if_exists = "overwrite" }
}
