# Builds the command line for three systems, and the mod for Linux. A tag also makes a draft release of them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  command-line:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu, name: linux }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, name: windows, suffix: .exe }
          - { runner: macos-latest, target: aarch64-apple-darwin, name: macos }
          - { runner: macos-latest, target: x86_64-apple-darwin, name: macos-intel }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: imagemap${{ matrix.suffix }}
      ARCHIVE: imagemap-${{ matrix.name }}.zip
      # So that it needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add "$TARGET"
      - run: cargo build --release --locked -p imagemap-cli --target "$TARGET"
      - run: cp "target/$TARGET/release/$PROGRAM" .
      - name: Pack the sample
        if: matrix.name != 'macos-intel'
        run: '"./$PROGRAM" pack mod/maps/map.png -o sample.zip'
      - run: 7z a "$ARCHIVE" "$PROGRAM" LICENSE README.md docs mod/maps/map.png
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: ${{ env.ARCHIVE }}

  mod:
    # The oldest C library that is at hand, so that the mod loads on older systems too.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - run: make package
      - run: mv dist/imagemap.zip imagemap-mod-linux.zip
      - uses: actions/upload-artifact@v4
        with:
          name: mod
          path: imagemap-mod-linux.zip

  draft:
    if: github.ref_type == 'tag'
    needs: [command-line, mod]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./*.zip --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
