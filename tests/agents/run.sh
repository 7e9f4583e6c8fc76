#!/bin/sh
# Install every agent CLI that runs without an account, and test thenq with them against a mock model.
# Usage: sh tests/agents/run.sh [--latest] [PYTEST ARGUMENT...]
# --latest takes the newest version of each, in a folder of their own. The pinned ones stay as they are.
# Needs Debian or Ubuntu, and Node 22 or later.
set -eu

CDPATH='' cd -- "$(dirname -- "$0")/../.."
. tests/prepare.sh

latest=''
[ "${1:-}" != --latest ] || { latest=yes && shift; }

if ! have node || [ "$(node -p 'parseInt(process.versions.node)')" -lt 22 ]; then
    echo "The agent CLIs need Node 22 or later on PATH. Found: $(node --version 2>/dev/null || echo none)." >&2
    exit 1
fi

install_system_packages
leave_home
install_tools

if [ -n "$latest" ]; then
    node -p 'const pins = process.argv.slice(1).flatMap((file) => Object.keys(require(file).dependencies));
        JSON.stringify({ private: true, dependencies: Object.fromEntries(pins.map((name) => [name, "*"])) })' \
        ./tests/agents/package.json ./tests/agents/more/package.json >"$home/latest.json"
    rm -rf "$tools/latest-agents"
    install_agents "$home/latest.json" latest-agents
    npm --prefix "$tools/latest-agents" ls
else
    install_agents tests/agents/package.json agents
    install_agents tests/agents/more/package.json more-agents
fi

step "Tests"
export THENQ_TEST_AGENTS=codex,gemini,opencode,copilot,cline
sh tests/isolate.sh env THENQ_TEST_LATEST="$latest" pytest tests/agents "$@"
