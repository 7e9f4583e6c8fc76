#!/bin/sh
# Pass an agent's hook call to thenq, and print the answer. Usage: forward.sh AGENT EVENT PID
# When thenq is stopped or hung, this prints nothing and ends within a second.
cd "${0%/*}/../run" || exit 0
event=$2 missed=ended.$1.$3
set -- curl -q --silent --fail --max-time 1 --noproxy '*' --unix-socket app.sock \
    --header 'Expect:' --data-binary @- "http://thenq/hook/$1/$2?pid=$3"
[ "$event" = SessionEnd ] || exec "$@"
# thenq must learn later why the agent ended, or it would offer to restore a session that the user has quit.
payload=$(cat)
printf '%s' "$payload" | "$@" || printf '%s' "$payload" >"$missed"
