# Copy this to .github/workflows/skills.yml. It fails a pull request for new findings only, and shows in the
# job's summary what the pull request does to the skills.
name: Skills

on: pull_request

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    env:
      # The commit at which the pull request left the branch that it is to be merged into.
      BASE: origin/${{ github.base_ref }}...
    steps:
      - uses: actions/checkout@v6
        with:
          # A shallow clone lacks that commit.
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false

      # Set these two variables in the repository's settings. The source stays outside of the workspace,
      # so that its own example skills are not linted.
      - name: Install skillbench
        env:
          URL: ${{ vars.SKILLBENCH_URL }}
          COMMIT: ${{ vars.SKILLBENCH_COMMIT }}
        run: |
          git clone --quiet "$URL" "$RUNNER_TEMP/skillbench"
          cd "$RUNNER_TEMP/skillbench"
          git checkout --quiet "$COMMIT"
          go install ./cmd/skillbench

      - name: Describe the change
        run: skillbench changes "$BASE" --format markdown >> "$GITHUB_STEP_SUMMARY"

      - name: Fail on new findings
        run: skillbench lint --since "$BASE" --strict --format github
