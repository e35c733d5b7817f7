# Builds the packages, and the command for Linux, macOS and Windows. On a tag, it also drafts a
# release of them and, once a person approves, uploads them. See RELEASING.md.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"
  PYTHON: python

jobs:
  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal

      - name: Check the tag, and fill in the addresses and the licences
        run: python scripts/prepare_release.py "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --tag "$TAG"
        env:
          TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
      # The other jobs lay these over their checkouts.
      - uses: actions/upload-artifact@v7
        with:
          name: prepared
          path: |
            Cargo.toml
            crates/*/Cargo.toml
            LICENSE-THIRD-PARTY
            pyproject.toml
            README.md

      - name: Make the source package, and try it
        run: |
          python -m pip install maturin twine
          maturin sdist --out dist
          twine check --strict dist/*
          scripts/try-package dist/*.tar.gz
      - name: Build each crate from its package
        run: cargo package --workspace --exclude wasserbed-py --locked --allow-dirty
      - uses: actions/upload-artifact@v7
        with:
          name: python-source
          path: dist

  build:
    needs: source
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program needs the glibc that it was linked with. These containers have RHEL 8's.
          - target: x86_64-unknown-linux-gnu
            runner: ubuntu-24.04
            container: quay.io/pypa/manylinux_2_28_x86_64
          - target: aarch64-unknown-linux-gnu
            runner: ubuntu-24.04-arm
            container: quay.io/pypa/manylinux_2_28_aarch64
          - { target: x86_64-apple-darwin, runner: macos-26-intel }
          - { target: aarch64-apple-darwin, runner: macos-26 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025, ending: .exe }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      TARGET: ${{ matrix.target }}
      COMMAND: target/${{ matrix.target }}/release/wasserbed${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: prepared
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - if: matrix.container
        name: Install rustup, and choose the container's Python
        run: |
          curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          printf '%s\n' "$HOME/.cargo/bin" /opt/python/cp313-cp313/bin >>"$GITHUB_PATH"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal

      - name: Test the solver on this processor
        run: cargo test --release --locked --target "$TARGET" --package wasserbed-ot
      - name: Build the command, and try it
        run: |
          cargo build --release --locked --target "$TARGET" --package wasserbed-cli
          "$COMMAND" demo
          mkdir "wasserbed-$TARGET"
          cp "$COMMAND" README.md LICENSE-* NOTICE "wasserbed-$TARGET"
          tar -czf "wasserbed-$TARGET.tar.gz" "wasserbed-$TARGET"
      - if: runner.os == 'Linux'
        name: Check that the command needs no glibc after 2.28
        run: |
          needed="$(objdump -p "$COMMAND" | grep -o 'GLIBC_2[.0-9]*' | sort -V | tail -n 1)"
          echo "It needs $needed"
          printf '%s\n' "$needed" GLIBC_2.28 | sort -V --check
      - name: Build the wheel, and try it
        run: |
          python -m pip install maturin
          maturin build --release --target "$TARGET" --compatibility manylinux_2_28 --out dist
          scripts/try-package dist/*.whl

      - uses: actions/upload-artifact@v7
        with:
          name: python-${{ matrix.target }}
          path: dist
      - uses: actions/upload-artifact@v7
        with:
          name: command-${{ matrix.target }}
          path: wasserbed-${{ matrix.target }}.tar.gz

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: "{command,python}-*"
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  pypi:
    needs: draft
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: python-*
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1

  crates-io:
    needs: draft
    runs-on: ubuntu-24.04
    environment: crates-io
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: prepared
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: rust-lang/crates-io-auth-action@v1
        id: auth
      # The first job has built these packages, and no dependency's build script should see the token.
      - run: cargo publish --workspace --locked --allow-dirty --no-verify
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.auth.outputs.token }}
