# For the server's repos.yaml. Findings stop the workflow before the plan, and land in the pull request's comment.
workflows:
  default:
    plan:
      steps:
        - init
        # Atlantis makes a new workspace only in its plan step. It has no state to check until then.
        - run: tfdoctor check --workspace "$WORKSPACE" --allow-new-workspace --forecast --fail-on error
        - plan
