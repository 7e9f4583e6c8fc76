#!/bin/sh
# Run a command where it cannot meet a real agent: a throwaway HOME, an environment built from scratch,
# a private tmux folder, no network but loopback, no way to the user's X server, and a process table of its own.
# Usage: [THENQ_TEST_TMUX=oldest|between|newest] sh tests/isolate.sh COMMAND [ARGUMENT...]
set -eu

tools=${THENQ_TEST_TOOLS:-$(cd "$(dirname "$0")/.." && pwd)/.cache}
tmux=$tools/tmux/${THENQ_TEST_TMUX:-newest}/bin
home=$(mktemp -d /tmp/thenq-test.XXXXXX)
trap 'rm -rf "$home"' EXIT
mkdir "$home/tmp"

user_namespace=--map-root-user
[ "$(id -u)" -ne 0 ] || user_namespace=

# The inner shell stays as process 1, to reap orphans. When it ends, so does everything it started.
# shellcheck disable=SC2016
env -i HOME="$home" TMPDIR="$home/tmp" TMUX_TMPDIR="$home/tmp" LANG=C.UTF-8 TERM=xterm-256color CI="${CI:-}" \
    PATH="$tools/venv/bin:$tmux:$(dirname "$(command -v node)"):/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin" \
    THENQ_TEST_HOME="$home" THENQ_TEST_TOOLS="$tools" \
    unshare $user_namespace --net --pid --fork --kill-child --mount-proc \
    sh -ec 'ip link set lo up
        [ ! -d /tmp/.X11-unix ] || mount -t tmpfs tmpfs /tmp/.X11-unix
        "$@"; exit' sh "$@"
