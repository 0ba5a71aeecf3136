# Copy to .github/workflows/, and put the owner of your copy of miscall in place of OWNER.
# It needs a committed baseline: miscall baseline --out baseline.json
# --changed sends only the cases of the tools that differ from it, and all cases after any other change.
# List under `paths` each file that your suite reads.
name: miscall
on:
  pull_request:
    paths: [miscall.yaml, tools.json, prompt.md, world.yaml]
permissions:
  contents: read
jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: OWNER/miscall@main
        with:
          args: lint miscall.yaml
      - uses: OWNER/miscall@main
        with:
          args: run miscall.yaml --baseline baseline.json --changed --out report.html
        env:
          GATEWAY_KEY: ${{ secrets.GATEWAY_KEY }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: miscall-report
          path: report.html
