name: tfdoctor
description: Finds what a provider bump will break in a Terraform or OpenTofu root

inputs:
  targets:
    description: State files or root modules' directories, one a line
    default: .
  recursive:
    description: Take every root module under the targets
    default: "false"
  changed-since:
    description: Take the roots whose provider versions changed since this revision, and fail only on what that brings
    default: ""
  providers:
    description: SOURCE@VERSION to judge in place of the lock file's, one a line
    default: ""
  replay:
    description: Also run each instance through the real provider
    default: "false"
  forecast:
    description: Also plan offline at the old and the new versions, and report the difference
    default: "false"
  comment:
    description: Keep the report in one comment on the pull request. The job needs the permission pull-requests write
    default: "false"
  token:
    description: The token that writes the comment
    default: ${{ github.token }}
  init:
    description: Set aside an earlier init, and initialise a backend that is read through the CLI
    default: "true"
  fail-on:
    description: error, warning or never
    default: warning
  arguments:
    description: Further arguments of `tfdoctor check`, one a line
    default: ""

outputs:
  status:
    description: 0 nothing found, 2 findings, 1 could not run
    value: ${{ steps.check.outputs.status }}
  reports:
    description: A directory with report.json, report.md and report.sarif
    value: ${{ steps.check.outputs.reports }}

runs:
  using: composite
  steps:
    - name: Build tfdoctor
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        npm run build --silent

    # Inputs go through the environment, so that none of their text is ever run.
    - name: Check
      id: check
      shell: bash
      env:
        TARGETS: ${{ inputs.targets }}
        RECURSIVE: ${{ inputs.recursive }}
        CHANGED_SINCE: ${{ inputs.changed-since }}
        PROVIDERS: ${{ inputs.providers }}
        REPLAY: ${{ inputs.replay }}
        FORECAST: ${{ inputs.forecast }}
        INIT: ${{ inputs.init }}
        FAIL_ON: ${{ inputs.fail-on }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        reports=$(mktemp -d "$RUNNER_TEMP/tfdoctor.XXXXXX")
        line=(check --format github "--fail-on=$FAIL_ON")
        line+=(--output "json=$reports/report.json" --output "markdown=$reports/report.md" --output "sarif=$reports/report.sarif")
        add() { while read -r word; do [ -z "$word" ] || line+=("$1$word"); done <<<"$2"; }
        [ "$RECURSIVE" != true ] || line+=(--recursive)
        [ "$REPLAY" != true ] || line+=(--replay)
        [ "$FORECAST" != true ] || line+=(--forecast)
        [ "$INIT" != true ] || line+=(--init)
        add --changed-since= "$CHANGED_SINCE"
        add --provider= "$PROVIDERS"
        add "" "$ARGUMENTS"
        line+=(--)
        add "" "$TARGETS"

        status=0
        node "$GITHUB_ACTION_PATH/bin/tfdoctor.js" "${line[@]}" || status=$?
        [ ! -f "$reports/report.md" ] || cat "$reports/report.md" >>"$GITHUB_STEP_SUMMARY"
        printf 'status=%s\nreports=%s\n' "$status" "$reports" >>"$GITHUB_OUTPUT"
        exit "$status"

    # A step of its own, so that nothing that the check runs sees the token.
    - name: Comment
      if: ${{ !cancelled() && inputs.comment == 'true' && steps.check.outputs.reports }}
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        REPORTS: ${{ steps.check.outputs.reports }}
        # The jobs of a matrix differ only in their inputs, and each needs a comment of its own.
        INPUTS: ${{ inputs.targets }} ${{ inputs.providers }} ${{ inputs.arguments }}
      run: |
        node "$GITHUB_ACTION_PATH/bin/tfdoctor.js" report "$REPORTS/report.json" \
          "--comment=$GITHUB_WORKFLOW $GITHUB_JOB $INPUTS" >/dev/null || true
