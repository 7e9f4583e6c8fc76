#!/bin/sh
# What can be checked on macOS, which lacks the namespaces of tests/isolate.sh: the linters, the type checkers, the
# tests of the pure rules, the release's files, and a smoke run of the bundle. No agent is run.
# Usage: sh tests/macos.sh
set -eu

CDPATH='' cd -- "$(dirname -- "$0")/.."
. tests/prepare.sh

# A throwaway HOME, an environment built from scratch, a private tmux folder, and no network but loopback.
confined() {
    room=$(mktemp -d "$HOME/room.XXXXXX")
    env -i HOME="$room" THENQ_TEST_HOME="$room" TMPDIR="$room" TMUX_TMPDIR="$room" LANG=en_US.UTF-8 CI=true \
        PATH="$(dirname "$(command -v pytest)"):/usr/bin:/bin" \
        "$(command -v sandbox-exec)" -p '(version 1) (allow default) (deny network-outbound)
            (allow network-outbound (remote ip "localhost:*") (remote unix-socket))' "$@"
}

leave_home
(cd web && npm ci)
python3 -m venv "$THENQ_TEST_TOOLS/venv"
pip install --quiet --editable '.[test]'

ruff check
ruff format --check
mypy
lint-imports
npm --prefix web run --silent check
# These tests start nothing, so they need no harness. With CI set, Hypothesis is seeded as it is there.
confined pytest --confcutdir tests/unit tests/unit
sh build/release.sh
confined sh tests/smoke.sh "$PWD/dist/thenq.app/Contents/MacOS/thenq"
step "All checks passed"
