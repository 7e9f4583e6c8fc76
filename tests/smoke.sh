#!/bin/sh
# Start a built thenq, park a note, and fetch the page. It runs no agent. For tests/isolate.sh and tests/macos.sh.
# Usage: sh tests/smoke.sh PROGRAM
set -eu

[ "$HOME" = "${THENQ_TEST_HOME:-}" ] || { echo "Refusing to run on a real home." >&2 && exit 1; }
thenq=$1
cd "$HOME"

"$thenq" version
"$thenq" serve &
app=$!
trap 'kill "$app"' EXIT
tries=0
until url=$("$thenq" url 2>/dev/null); do
    [ $((tries += 1)) -lt 60 ] || { echo "The app did not start." >&2 && exit 1; }
    sleep 0.5
done

"$thenq" add --target ideabox "A note from the smoke run"
"$thenq" list | grep "A note from the smoke run"
curl --fail --silent --show-error --location --cookie-jar cookies --output page.html "$url"
grep -q assets/ page.html
"$thenq" quit
trap - EXIT
wait "$app"
