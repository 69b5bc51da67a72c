# .github/workflows/tfdoctor-fleet.yml: asks of every root whether it would survive a version, on four machines.
name: tfdoctor fleet
on:
  workflow_dispatch:
    inputs:
      provider:
        description: SOURCE@VERSION
        required: true
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      # Log in to your backend here.
      - uses: OWNER/tfdoctor@REVISION
        id: tfdoctor
        with:
          recursive: true
          forecast: true
          providers: ${{ inputs.provider }}
          fail-on: never
          arguments: --shard=${{ matrix.shard }}/4
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ steps.tfdoctor.outputs.reports }}/report.json
  merge:
    needs: check
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
      - run: npm install --global --install-links --allow-git=root "git+https://github.com/OWNER/tfdoctor.git#REVISION"
      - run: tfdoctor report shard-*/report.json --verbose --output "markdown=$GITHUB_STEP_SUMMARY"
