#!/bin/sh
# Stands in for curl on the agents' PATH, and deals each hook call the next fate from a seeded deck.
read -r fate seconds <"$HOME/fates"
[ -n "$fate" ] || exec "$HOME/bin/real-curl" "$@"

call() { printf '%s' "$payload" | "$HOME/bin/real-curl" "$@"; }
payload=$(cat)
case $fate in
dropped) ;;
delayed) sleep "$seconds" && call "$@" ;;
reordered) (sleep "$seconds" && call "$@") >/dev/null 2>&1 & ;;
repeated)
    call "$@"
    (sleep "$seconds" && call "$@") >/dev/null 2>&1 &
    ;;
# Two calls have read from the deck at once.
*) call "$@"; exit ;;
esac
printf '{"kind": "fault", "name": "hook call %s"}\n' "$fate" >>"$HOME/ledger.jsonl"
