# For the server's repos.yaml. Findings stop the workflow before the plan, and land in the pull request's comment.
workflows:
  default:
    plan:
      steps:
        - init
        - run: tfdoctor check --workspace "$WORKSPACE" --replay --fail-on error
        - plan
