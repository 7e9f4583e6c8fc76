#!/bin/sh
# Pass an agent's hook call to thenq, and print the answer. Usage: forward.sh AGENT EVENT PID
# When thenq is stopped or hung, this prints nothing and ends within a second.
cd "${0%/*}/../run" || exit 0
exec curl -q --silent --fail --max-time 1 --noproxy '*' --unix-socket app.sock \
    --header 'Expect:' --data-binary @- "http://thenq/hook/$1/$2?pid=$3"
