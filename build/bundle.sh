#!/bin/sh
# Build the PyInstaller bundle: dist/thenq, and dist/thenq.app on macOS.
# Usage: sh build/bundle.sh
set -eu

CDPATH='' cd -- "$(dirname -- "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

# On Linux the bundle takes the system's PyGObject, which loads only in the system's Python.
python=/usr/bin/python3
[ "$(uname)" != Darwin ] || python=python3
"${PYTHON:-$python}" -m venv "$work/venv"
# This builds the page too.
"$work/venv/bin/pip" install --use-pep517 --quiet '.[bundle]'
"$work/venv/bin/pyinstaller" --noconfirm --log-level WARN --workpath "$work" --distpath dist build/thenq.spec
echo "The bundle is in $PWD/dist."
