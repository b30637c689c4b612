name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # The desktop tests are written for Debian's packages.
    container:
      image: node:24-bookworm
      # Each desktop runs in namespaces of its own.
      options: --privileged
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  others:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm test
      # The kernel's process table, AppKit and codesign, in place of their stand-ins.
      - if: runner.os == 'macOS'
        run: npm run test:e2e -- test/e2e/macos

  # The packed tarball on a real desktop, as a user would first meet it.
  smoke:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          grep -v '^#' .ci/packages/desktop.apt | xargs sudo apt-get install -y --no-install-recommends
      - if: runner.os == 'macOS'
        run: brew install --cask iterm2 ghostty
      - run: npm ci
      - run: npx bun scripts/smoke/run.ts --out smoke
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: smoke-${{ runner.os }}
          path: smoke
