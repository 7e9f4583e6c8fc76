#!/bin/sh
# The unit tests of the backend and the page. Run tests/run.sh once before, to install what they need.
set -eu

CDPATH='' cd -- "$(dirname -- "$0")/.."
sh tests/isolate.sh npm --prefix web test --silent
sh tests/isolate.sh pytest tests/unit -n 2 --quiet "$@"
