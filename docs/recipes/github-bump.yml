# .github/workflows/tfdoctor.yml: checks each pull request of Renovate or Dependabot that bumps a provider.
name: tfdoctor
on:
  pull_request:
    paths: ["**/.terraform.lock.hcl", "**/*.tf"]
permissions:
  contents: read
  pull-requests: write # only for the comment
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      # Log in to your backend here. Reading is enough. Dependabot's runs get only Dependabot's own secrets.
      - uses: OWNER/tfdoctor@REVISION
        with:
          changed-since: ${{ github.event.pull_request.base.sha }}
          forecast: true
          comment: true
