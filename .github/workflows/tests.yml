name: tests

on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1" # nothing is pinned, so this finds what new releases have broken

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest # it comes with Chromium and Firefox
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7.0.0
        with:
          fetch-depth: 0 # the tests run the notebooks of the first release
      - uses: astral-sh/setup-uv@v9.0.0
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run
