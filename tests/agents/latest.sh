#!/bin/sh
# Run the agents' tests with the newest version of each CLI, in a folder of their own. The pinned ones stay as they are.
# Usage: sh tests/agents/latest.sh [PYTEST ARGUMENT...]
set -eu

CDPATH='' cd -- "$(dirname -- "$0")/../.."
. tests/prepare.sh

install_system_packages
leave_home
install_tools
install_tmux
install_node

node -p 'const pins = Object.keys(require("./tests/agents/package.json").dependencies);
    JSON.stringify({ private: true, dependencies: Object.fromEntries(pins.map((name) => [name, "*"])) })' \
    >"$home/latest.json"
rm -rf "$tools/latest-agents"
install_agents "$home/latest.json" latest-agents
npm --prefix "$tools/latest-agents" ls

step "Tests"
sh tests/isolate.sh env THENQ_TEST_LATEST=yes pytest tests/agents "$@"
