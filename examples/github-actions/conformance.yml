# Copy this to .github/workflows/. It expects requirements.txt to install opconform and whatever the kernels
# need, and [tool.opconform] in pyproject.toml to name the backend.
name: conformance

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.14"
          cache: pip
      - run: pip install -r requirements.txt
      # The merged report has the verdict. Status 1 or 5 here means only that this part failed or was empty.
      - name: Run this shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: opconform run --shard "$SHARD" --out shard || [[ $? =~ ^[15]$ ]]
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard
          if-no-files-found: error
          overwrite: true

  report:
    needs: shard
    # A lost shard must turn this job red, not skip it: merge refuses an incomplete set.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.14"
          cache: pip
      - run: pip install -r requirements.txt
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - name: Merge the shards
        run: opconform merge shards/* --out reports
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('reports/report.md') != '' }}
        run: cat reports/report.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: reports
          overwrite: true
