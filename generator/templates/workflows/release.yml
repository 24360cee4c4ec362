# Publishes a GitHub release, which the registries pick up, for a tag such as v0.1.0.
# This file is yours: tfgen never rewrites it.
#
# It needs the variables that check.yml names, and the secret GPG_PRIVATE_KEY: an RSA key as
# `gpg --armor --export-secret-keys` prints it. If the key has a passphrase, add PASSPHRASE.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # `tfgen release` compares with the last release's tag.
          fetch-depth: 0
      - name: Check that the tag is the crate's version
        run: |
          cargo fetch --locked
          version=$(cargo pkgid | sed 's/.*[#@]//')
          if [[ "$GITHUB_REF_NAME" != "v$version" ]]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but Cargo.toml says $version."
            exit 1
          fi
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - name: Install the toolchain
        run: |
          rustup target add {x86_64,aarch64}-{unknown-linux-musl,apple-darwin} \
            x86_64-pc-windows-gnu aarch64-pc-windows-gnullvm
          pip install cargo-zigbuild==0.24.1 ziglang==0.17.1
      - uses: ./.github/actions/install-tfgen
        with:
          repository: ${{ vars.TFGEN_REPOSITORY }}
          revision: ${{ vars.TFGEN_REVISION }}
      - run: tfgen generate --check
      - name: Import the signing key
        env:
          GPG_PRIVATE_KEY: ${{ secrets.GPG_PRIVATE_KEY }}
        run: gpg --batch --import <<<"${GPG_PRIVATE_KEY:?set this secret to the signing key}"
      - name: Build, pack and sign
        env:
          TFGEN_GPG_PASSPHRASE: ${{ secrets.PASSPHRASE }}
        run: |
          key=$(gpg --list-secret-keys --with-colons | awk -F: '$1 == "fpr" && !seen++ { print $10 }')
          tfgen release --sign "$key"
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  # Only a platform's own loader can tell whether a cross-compiled executable will start there.
  start:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux_amd64, runner: ubuntu-latest }
          - { platform: linux_arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin_amd64, runner: macos-15-intel }
          - { platform: darwin_arm64, runner: macos-latest }
          - { platform: windows_amd64, runner: windows-latest }
          - { platform: windows_arm64, runner: windows-11-arm }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
      - name: Start the provider
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          unzip ./*_"$PLATFORM".zip -d unpacked
          # Started by hand, a provider says what it is and fails.
          provider=(unpacked/terraform-provider-*)
          "${provider[0]}" 2>said || true
          cat said
          grep --quiet "is a plugin" said

  publish:
    needs: start
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          flags=(--verify-tag --generate-notes)
          if [[ "$GITHUB_REF_NAME" == *-* ]]; then flags+=(--prerelease); fi
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" ./*
