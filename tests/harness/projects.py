"""Small repositories, and a preset that starts the stand-in agent."""

import json
import subprocess

from harness.world import THENQ


def git(world, folder, *arguments):
    command = ["git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-C", folder, *arguments]
    return subprocess.run(command, env=world.env, check=True, capture_output=True, text=True).stdout


def commit(world, folder, name, text):
    (folder / name).write_text(text)
    git(world, folder, "add", name)
    git(world, folder, "commit", "-m", f"Write {name}")


def repository(world, name):
    folder = world.home / name
    folder.mkdir(parents=True)
    git(world, folder, "init", "-b", "main")
    git(world, folder, "config", "user.name", "Ada")
    git(world, folder, "config", "user.email", "ada@example.com")
    commit(world, folder, "totals.py", "total = 1\n")
    return folder


def use_stand_in_preset(world):
    # The world ends only the tmux servers that it has opened a pane in.
    world.open_pane("exec cat", ".")
    command, *arguments = [*THENQ, "stand-in", "scripted"]
    world.config.parent.mkdir(parents=True, exist_ok=True)
    world.config.write_text(
        f'default_preset = "scripted"\n[presets.scripted]\ncommand = {json.dumps(command)}\n'
        f'args = {json.dumps(arguments)}\nagent = "claude"\n'
    )
