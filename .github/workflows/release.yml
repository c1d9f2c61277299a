name: Release

# A run that is started by hand builds and checks everything, and publishes nothing.
on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  package:
    strategy:
      matrix:
        include:
          - { what: x86_64-unknown-linux-gnu, os: ubuntu-latest }
          - { what: aarch64-unknown-linux-gnu, os: ubuntu-24.04-arm }
          - { what: x86_64-apple-darwin, os: macos-latest }
          - { what: aarch64-apple-darwin, os: macos-latest }
          - { what: x86_64-pc-windows-gnu, os: ubuntu-latest }
          - { what: web, os: ubuntu-latest }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: rustup update --no-self-update stable
      - if: contains(matrix.what, 'windows')
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends gcc-mingw-w64-i686-win32 gcc-mingw-w64-x86-64-win32
      - run: .ci/package ${{ matrix.what }}
      - uses: actions/upload-artifact@v7
        with:
          name: archive-${{ matrix.what }}
          path: target/archives/
          if-no-files-found: error
      - if: matrix.what == 'web'
        uses: actions/upload-pages-artifact@v5
        with:
          path: target/web/site

  # The Windows archive is built on Linux, so here it meets Windows itself.
  try-on-windows:
    needs: package
    runs-on: windows-latest
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      SHASHKI_ARCHIVE: ${{ github.workspace }}\unpacked
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: archive-x86_64-pc-windows-gnu
      - run: |
          rustup update --no-self-update stable
          rustup target add i686-pc-windows-msvc
          7z e shashki-*.zip -ounpacked -y
          unpacked/shashki.exe bench
          for target in i686-pc-windows-msvc x86_64-pc-windows-msvc; do
            cargo test --locked --target "$target" -p shashki-dll --test loaded -- --ignored
          done

  publish:
    if: github.event_name == 'push'
    needs: [test, package, try-on-windows]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: archive-*
          merge-multiple: true
          path: target/archives
      - run: .ci/package checksums
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes target/archives/*
        env:
          GH_TOKEN: ${{ github.token }}

  # Trusted publishing: npm takes this job's identity in place of a token.
  npm:
    needs: publish
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: archive-web
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          registry-url: https://registry.npmjs.org
      - run: npm publish --access public ./*.tgz

  board:
    needs: publish
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v5
