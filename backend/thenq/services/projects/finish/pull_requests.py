"""Pushing a worktree's branch, and opening its pull request."""

from pathlib import Path

from thenq.services.projects.finish import candidates, commits
from thenq.services.projects.finish.candidates import Candidate
from thenq.system import git
from thenq.system.git import SLOW_SECONDS, github
from thenq.system.git.worktrees import LOCAL


def remote_for(folder: Path, branch: str, parent: str) -> str | None:
    """The one that `git push` would choose, or else the parent's, `origin`, or the only one."""
    remotes = git.run(folder, "remote").split()
    keys = (f"branch.{branch}.pushRemote", "remote.pushDefault", f"branch.{branch}.remote", f"branch.{parent}.remote")
    named = [git.run(folder, "config", "--get", key, fine=(0, 1)).strip() for key in keys]
    return next((name for name in [*named, "origin"] if name in remotes), remotes[0] if len(remotes) == 1 else None)


def push(folder: Path, branch: str, remote: str) -> None:
    """Never forced, and under its own name: its upstream may be the parent."""
    options = ("--quiet", "--set-upstream", "--no-follow-tags")
    git.run(folder, "push", *options, "--", remote, f"{LOCAL}{branch}:{LOCAL}{branch}", timeout=SLOW_SECONDS)


def open_once(folder: Path, branch: str, parent: str, candidate: Candidate, message: str | None) -> str:
    """Returns its address. Without a `message`, the commits give the title and the body."""
    if url := github.open_request(folder, branch, parent, candidate.tip):
        return url
    if message is None:
        own = candidates.messages(folder, candidate.base, candidate.tip)
        message = own[0] if len(own) == 1 else commits.with_list(branch, [each.partition("\n")[0] for each in own])
    has_one_remote = len(git.run(folder, "remote").split()) == 1
    return github.create_request(folder, branch if has_one_remote else None, parent, message)
