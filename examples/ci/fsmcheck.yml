# A GitHub Actions workflow that gates on the specs in specs/. Copy it to .github/workflows/.
# It builds fsmcheck from tools/fsmcheck, where your repository holds it as a submodule or a copy.
name: fsmcheck

on: [push, pull_request]

permissions:
  contents: read
  security-events: write # For the SARIF upload.

jobs:
  specs:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          submodules: true

      - name: Build fsmcheck
        run: |
          tools/fsmcheck/dev build
          echo "$PWD/tools/fsmcheck/build" >> "$GITHUB_PATH"

      # Each failure is also shown at its line of the pull request.
      - name: Check
        run: |
          mkdir -p reports
          fsmcheck check specs/ --timeout 300 --junit reports/check.xml --sarif reports/check.sarif

      - name: Lint
        if: ${{ !cancelled() }}
        run: |
          status=0
          for spec in specs/*.fsm; do fsmcheck lint "$spec" || status=1; done
          exit $status

      - uses: github/codeql-action/upload-sarif@v3
        if: ${{ !cancelled() }}
        with:
          sarif_file: reports/check.sarif
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: fsmcheck-reports
          path: reports
