name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.bundle }} on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    # The browser's transport and the shell's sandbox are not written for Windows yet.
    continue-on-error: ${{ matrix.bundle == 'nsis' }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest with WebKitGTK 4.1, so that what it builds runs on later systems too.
          - { runner: ubuntu-22.04, bundle: appimage }
          - { runner: macos-latest, bundle: dmg }
          - { runner: windows-latest, bundle: nsis }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup default stable && rustup update stable

      - name: Build and try the Debian package
        if: runner.os == 'Linux'
        run: |
          make test-package
          sudo apt-get install --yes libayatana-appindicator3-dev librsvg2-dev patchelf

      - name: Build the command line, for the bundle to carry
        run: |
          cargo build --locked --workspace --bins --release
          suffix=${{ runner.os == 'Windows' && '.exe' || '' }}
          mkdir -p target/command
          cp "target/release/errand$suffix" "target/command/errand-$(rustc --print host-tuple)$suffix"

      - name: Bundle
        run: >-
          npx --yes @tauri-apps/cli@2.11.5 bundle --ci
          --bundles ${{ matrix.bundle }} --config src-tauri/packaging/with-command.json

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.bundle }}
          if-no-files-found: error
          path: |
            target/package/*.deb
            target/release/bundle/appimage/*.AppImage
            target/release/bundle/dmg/*.dmg
            target/release/bundle/nsis/*.exe

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: built
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: find built -type f -print0 | xargs -0 gh release create "$GITHUB_REF_NAME" --draft --generate-notes
