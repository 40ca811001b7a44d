# Builds the program for every system, and tries it on Windows and macOS. A tag also makes a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  program:
    strategy:
      fail-fast: false
      matrix:
        system: [windows, macos-arm64, macos-intel, linux, linux-arm64, linux-musl]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: make release SYSTEMS=${{ matrix.system }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}
          path: dist/release/*.zip

  try:
    needs: program
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: windows-latest, system: windows }
          - { runner: macos-latest, system: macos-arm64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: ${{ matrix.system }}
      - run: unzip -q imagemap-*.zip -d program
      - run: program/imagemap pack program/map.png -o sample.zip
      - run: program/imagemap install --mods mods
      - run: cargo test --release --locked --lib -p imagemap-base -p imagemap-formats -p imagemap-store -p imagemap-world

  mod:
    runs-on: ubuntu-latest
    # An old C library, so that the library loads on older systems too.
    container: ubuntu:22.04
    steps:
      - run: apt-get update && apt-get install -y ca-certificates curl git make
      - run: |
          curl -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v7
      - run: make package
      - run: mv dist/imagemap.zip imagemap-mod-linux.zip
      - uses: actions/upload-artifact@v7
        with:
          name: mod
          path: imagemap-mod-linux.zip

  draft:
    if: github.ref_type == 'tag'
    needs: [try, mod]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./*.zip --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
