"""What a checkout holds and how it differs from HEAD, found without any program that the repository names."""

from pathlib import Path

from thenq.system import git
from thenq.system.git.index import SUBMODULE_MODE


def tracked(root: Path) -> tuple[list[str], set[str]]:
    """Every path in the index, and those of them that are submodules."""
    entries = git.names(root, "ls-files", "--stage", timeout=15)
    submodules = {entry.partition("\t")[2] for entry in entries if entry.startswith(SUBMODULE_MODE)}
    return [entry.partition("\t")[2] for entry in entries], submodules


def statuses(root: Path) -> dict[str, str]:
    """git's two letters for each path that differs."""
    options = ("--porcelain", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty")
    entries = git.names(root, "status", *options, timeout=15, env=_without_filters(root))
    # A repository inside this one is listed as a folder.
    return {entry[3:]: entry[:2] for entry in entries if not entry.endswith("/")}


def untracked(root: Path) -> list[str]:
    listed = git.names(root, "ls-files", "--others", "--exclude-standard", timeout=15)
    return [path for path in listed if not path.endswith("/")]


def patch(root: Path, limit: int, max_file_bytes: int) -> bytes:
    """Of tracked files, staged or not. A larger file counts as binary."""
    head = git.run(root, "rev-parse", "--verify", "--quiet", "HEAD", fine=(0, 1))
    base = (head or git.run(root, "hash-object", "-t", "tree", "--stdin")).strip()
    # Unlike `git diff`, this heeds no settings for looks, and never writes the index.
    options = ("--patch", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty")
    env = _without_filters(root, {"core.bigFileThreshold": str(max_file_bytes), "diff.suppressBlankEmpty": "false"})
    return git.first_bytes(root, "diff-index", *options, base, "--", limit=limit, env=env)


def _without_filters(root: Path, more: dict[str, str] | None = None) -> dict[str, str]:
    """Comparing a file runs its clean filter. The user's own, such as Git LFS, stay."""
    found = git.run(root, "config", "-z", "--show-scope", "--name-only", "--get-regexp", r"^filter\.", fine=(0, 1))
    fields = found.split("\0")
    settings = dict(more or {})
    for scope, key in zip(fields[::2], fields[1::2], strict=False):
        if scope in ("local", "worktree"):
            name = key.rpartition(".")[0]
            settings |= {f"{name}.clean": "", f"{name}.process": "", f"{name}.required": "false"}
    return git.as_environment(settings)
