#!/bin/sh
# Build what a release holds into dist/release: the sdist, the wheel, and this platform's bundle as an archive.
# Usage: sh build/release.sh
set -eu

CDPATH='' cd -- "$(dirname -- "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

rm -rf dist/release
python3 -m venv "$work/venv"
"$work/venv/bin/pip" install --quiet build
"$work/venv/bin/python" -m build --outdir dist/release
sh build/bundle.sh

name=dist/release/$(basename dist/release/*.tar.gz .tar.gz)
if [ "$(uname)" = Darwin ]; then
    # ditto keeps the app's links and its signature.
    ditto -c -k --keepParent dist/thenq.app "$name-macos-$(uname -m).zip"
else
    tar -czf "$name-linux-$(uname -m).tar.gz" -C dist thenq
fi
ls dist/release
