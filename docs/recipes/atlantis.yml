# For the server's repos.yaml. Findings stop the workflow before the plan, and land in the pull request's comment.
# The Atlantis image has no Node, so add Node 20 and tfdoctor to it.
workflows:
  default:
    plan:
      steps:
        - init
        - run: |
            # Use the same program and variables as the plan step. `terraform` on the PATH may be another version.
            program=$ATLANTIS_TERRAFORM_DISTRIBUTION
            set -- --binary "$(command -v "$program$ATLANTIS_TERRAFORM_VERSION" || echo "$program")"
            [ ! -f "env/$WORKSPACE.tfvars" ] || set -- "$@" --var-file "env/$WORKSPACE.tfvars"
            # Atlantis makes a new workspace only in its plan step. It has no state to check until then.
            tfdoctor check --workspace "$WORKSPACE" --allow-new-workspace --forecast --fail-on error "$@"
        - plan
