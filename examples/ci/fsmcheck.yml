# A GitHub Actions workflow that gates on the machines in src/ and the specs in specs/. Copy it to .github/workflows/.
# It expects fsmcheck's npm package among your devDependencies. docs/ci.md has the steps for the tarball.
name: fsmcheck

on: [push, pull_request]

permissions:
  contents: read
  actions: read # These two are for the SARIF upload.
  security-events: write

jobs:
  machines:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # A pull request is checked out as a merge, whose first parent is its base.
      - name: Install
        run: |
          npm ci
          mkdir -p reports

      # Each failure is also shown at its line of the pull request.
      - name: Lint
        run: npx --no fsmcheck lint src --sarif reports/lint.sarif
      - name: Check
        if: ${{ !cancelled() }}
        run: npx --no fsmcheck check specs --timeout 300 --junit reports/check.xml --sarif reports/check.sarif --html reports/check.html

      # A change in behaviour exits with 1. It is for the reviewer to read, and no failure.
      - name: Say what has changed
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: npx --no fsmcheck diff --base HEAD^ src --markdown >> "$GITHUB_STEP_SUMMARY" || test $? = 1

      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: reports/lint.sarif
          category: fsmcheck-lint
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: reports/check.sarif
          category: fsmcheck-check
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: fsmcheck-reports
          path: reports
