name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      # With a display, the tests download desktop VS Code and run in that.
      - if: runner.os == 'Linux'
        run: xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24" npm run test:all
      - if: runner.os != 'Linux'
        run: npm run test:all

      - name: Install the command line from a git URL
        run: npx vitest run --project unit test/project/install.test.ts
        env:
          INSTALL_FROM_GIT: "1"

      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: screenshots-${{ matrix.os }}
          path: .cache/screenshots
          include-hidden-files: true
      - if: runner.os == 'Linux'
        uses: actions/upload-artifact@v4
        with:
          name: fleetstate.vsix
          path: fleetstate.vsix

  oldest-vscode:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24" npm run test:oldest
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: screenshots-oldest-vscode
          path: .cache/screenshots
          include-hidden-files: true
