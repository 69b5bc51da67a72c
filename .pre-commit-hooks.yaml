# State is never staged, so the hook runs when a lock file is.
- id: tfdoctor
  name: tfdoctor
  description: Checks the state of each root whose provider versions this commit changes
  language: node
  entry: tfdoctor check --changed-since HEAD
  files: (^|/)\.terraform\.lock\.hcl$
  exclude: (^|/)\.(terraform|terragrunt-cache)/
  pass_filenames: false
  require_serial: true
