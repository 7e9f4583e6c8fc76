"""A copy of the checkout to install from. Packages come from the caches that tests/run.sh fills."""

import os
import shutil
import subprocess
from pathlib import Path

from harness import isolation

ROOT = Path(__file__).parents[2]


def run(command, env, cwd=None, **options):
    options.setdefault("stdin", subprocess.DEVNULL)
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, env=env, cwd=cwd, text=True, timeout=600, **merged, **options)


def succeed(command, env, cwd=None):
    done = run(command, env, cwd)
    assert done.returncode == 0, done.stdout
    return done.stdout


def fresh_clone(world):
    """What a fresh clone holds. The world's installs take their packages from the caches."""
    clone = world.home / "a clone"
    git = ["git", "-c", f"safe.directory={ROOT}", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in succeed(git, world.env, ROOT).split("\0"):
        if (ROOT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)
    tools = isolation.tools()
    world.env |= {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": (tools / "wheelhouse").as_uri(),
        "PIP_COMPILE": "0",
        "npm_config_offline": "true",
        "npm_config_cache": str(tools / "npm"),
        "npm_config_registry": (tools / "npm/registry").read_text().strip(),
    }
    return clone
