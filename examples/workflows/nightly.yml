# Copy to .github/workflows/, and put the owner of your copy of miscall in place of OWNER.
name: miscall nightly
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
concurrency: miscall-nightly
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      # One shard's verdict means little. The merge decides, and notices a shard that is missing or unfinished.
      - uses: OWNER/miscall@main
        continue-on-error: true
        with:
          args: run miscall.yaml --shard ${{ matrix.shard }}/4 --db shards/${{ matrix.shard }}.db
          summary: "false"
        env:
          GATEWAY_KEY: ${{ secrets.GATEWAY_KEY }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shards
  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - uses: actions/cache/restore@v6
        with:
          path: results
          key: miscall-history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: miscall-history-
      - uses: OWNER/miscall@main
        with:
          args: merge shards/1.db shards/2.db shards/3.db shards/4.db --out report.html --out junit.xml
      - uses: actions/cache/save@v6
        if: always()
        with:
          path: results
          key: miscall-history-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: miscall-report
          path: |
            report.html
            junit.xml
            results
