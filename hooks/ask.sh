#!/bin/sh
# Pass a permission request to thenq, and print its answer. Usage: ask.sh AGENT EVENT PID
# The call stays open beside the terminal's dialog. thenq sends blank lines meanwhile, so a hung one is given up on.
cd "${0%/*}/../run" || exit 0
curl -q --silent --fail --connect-timeout 1 --speed-limit 1 --speed-time 2 --noproxy '*' --unix-socket app.sock \
    --header 'Expect:' --data-binary @- "http://thenq/hook/$1/$2?pid=$3&wait=1" | tr -d '\n'
