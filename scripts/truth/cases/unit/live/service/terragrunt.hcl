include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../modules//service"
}

dependency "names" {
  config_path = "../names"
}

inputs = {
  name    = dependency.names.outputs.name
  lengths = { admin = 32, reader = 16 }
}
