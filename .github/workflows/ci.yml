name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      # Debian 12, which scripts/install-toolchains needs. The tests make mounts and network namespaces of their own.
      image: rust:1.95-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
        with:
          # The compatibility check reads the last release from the history.
          fetch-depth: 0
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Run
        run: |
          git config --global --add safe.directory '*'
          .ci/run

  # The portable engine, with only a JDK and Maven.
  laptop:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      AWS_EC2_METADATA_DISABLED: "true"
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - run: examples/run | grep "X25519MLKEM768 (post-quantum"
      - run: mvn -B -ntp verify -DNATIVE=OFF
