"""A repository with a worktree to finish, and a stand-in for `gh`."""

import json
import subprocess
from pathlib import Path

from harness.projects import git, repository

# It knows one pull request at most. A file in the home makes a command fail, or kill its caller.
GH = """printf '%s\\n' "$*" >>"$HOME/gh.calls"
[ ! -e "$HOME/gh.fails.$2" ] || { cat "$HOME/gh.fails.$2" >&2; exit 1; }
case $2 in
list) if [ -e "$HOME/gh.body" ]; then echo '[{"url": "https://example.com/pull/7"}]'; else echo '[]'; fi ;;
create) cat >"$HOME/gh.body"; [ ! -e "$HOME/gh.kills" ] || kill -9 $PPID; echo https://example.com/pull/7 ;;
esac"""


def sh(world, folder, script):
    done = subprocess.run(["sh", "-ec", script], cwd=folder, env=world.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def shop(world, name="shop", branch="fix"):
    """The main checkout, and a worktree with an edit and a new file."""
    main = repository(world, name)
    sh(world, main, "printf '*.env\\nnode_modules/\\n' >.gitignore; git add .; git commit -qm Ignore")
    tree = main.with_name(f"{name}-{branch}")
    git(world, main, "worktree", "add", "-b", branch, str(tree))
    sh(world, tree, "echo 'total = 2' >totals.py; echo new >vat.py")
    return main, tree


def configure(world, main, **settings):
    """In place of any earlier settings of that project. They stand last in the file."""
    world.config.parent.mkdir(parents=True, exist_ok=True)
    heading = f"[projects.{json.dumps(str(main))}]\n"
    others = world.config.read_text().partition(heading)[0] if world.config.exists() else ""
    lines = "".join(f"{key} = {json.dumps(each)}\n" for key, each in settings.items())
    world.config.write_text(others + heading + lines)


def hook(main, name, script):
    path = Path(main, ".git/hooks", name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def with_remote(world, main):
    remote = main.with_name(f"{main.name}.git")
    sh(world, main, f"git init -q --bare '{remote}'; git remote add origin '{remote}'; git push -qu origin main")
    world.put_program("gh", GH)
    return remote
