name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  workflow:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: docker://rhysd/actionlint:1.7.12

  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    # Not on the runner itself: Ubuntu 24.04 denies user namespaces, its chromium package is a snap, and a bundle runs
    # only on systems as new as the one that built it. The tests need the privileges to make their namespaces.
    container:
      image: debian:12
      options: --privileged --init
    steps:
      - name: Install git, without which the checkout is only an archive
        run: |
          apt-get update -qq
          apt-get install -qq -y --no-install-recommends git ca-certificates
          git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Some agent CLIs need a later Node than Debian 12 has.
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: sh tests/run.sh
      - run: sh build/release.sh
      - run: sh tests/isolate.sh sh tests/smoke.sh "$PWD/dist/thenq/thenq"
      - uses: actions/upload-artifact@v6
        with:
          name: linux
          path: dist/release/*
          if-no-files-found: error

  macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: sh tests/macos.sh
      - uses: actions/upload-artifact@v6
        with:
          name: macos
          # The wheel and the sdist are the same everywhere, and come from the other job.
          path: dist/release/*.zip
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [workflow, linux, macos]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Check that the tag is the version, as `thenq update` demands
        run: ls "thenq-${GITHUB_REF_NAME#v}-py3-none-any.whl"
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum thenq-* >SHA256SUMS
          case ${GITHUB_REF_NAME#v} in *[a-z]*) early=true ;; *) early=false ;; esac
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --prerelease="$early" thenq-* SHA256SUMS
