name: Release binaries

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      # The tests run the binaries that are uploaded.
      - run: cargo test --locked --profile dist
      - name: Pack
        run: |
          mkdir tabiya
          for program in tabiya chess-init; do
            if [ "$RUNNER_OS" = Windows ]; then program=$program.exe; fi
            cp "target/dist/$program" tabiya/
          done
          cp -r README.md LICENSE docs tabiya/
          tar -czf "tabiya-$RUNNER_OS-$RUNNER_ARCH.tar.gz" tabiya
      - uses: actions/upload-artifact@v7
        with:
          name: tabiya-${{ runner.os }}-${{ runner.arch }}
          path: tabiya-*.tar.gz
