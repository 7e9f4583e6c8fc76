"""A checkout's base: a copy of its index, with only those entries whose blob is the file's exact bytes.

It is made once and serves many checkpoints, each of which stores how the files differ from it.
"""

import contextlib
import hashlib
import os
import shutil
from pathlib import Path

from msgspec import Struct

from thenq.system import files, git
from thenq.system.git import Checkout
from thenq.system.git.checkpoints import repository, survey
from thenq.system.git.checkpoints.sandbox import Sandbox, as_lines
from thenq.system.git.checkpoints.store import Store

# Filtered files have to be copied even when unchanged, and Git LFS may hold gigabytes.
MAX_FILTERED_BYTES = 100_000_000
STATE = "state"


class Base(Struct, kw_only=True):
    # Its sandbox's folder.
    name: str
    tree: str
    max_file_bytes: int
    # The real index, when it was copied and when `outside` was last made.
    copied: files.Stamp | None
    seen: files.Stamp | None
    # Files in the real index and not in this one, and the reverse.
    outside: list[str]
    removed: list[str] = []
    # The filtered files beyond the limit.
    bulky: list[str]
    # How many files differed at first.
    differed: int = 0
    # The newest checkpoint, whose ref keeps the tree from `git gc`.
    last: str = ""


def home(checkout: Checkout) -> Path:
    return Store(checkout.common_dir).bases / hashlib.sha256(os.fsencode(checkout.git_dir)).hexdigest()[:16]


def sandbox_of(checkout: Checkout, config: dict[str, str], name: str) -> Sandbox:
    exact = config | {"core.autocrlf": "false", "core.filemode": "true"}
    return Sandbox(home(checkout) / name, repository.algorithm(config), checkout.root, exact)


def index_stamp(checkout: Checkout) -> files.Stamp | None:
    return files.stamp(checkout.git_dir / "index")


def make(checkout: Checkout, config: dict[str, str], max_file_bytes: int) -> Base:
    shutil.rmtree(home(checkout), ignore_errors=True)
    # A new name, since a git that outlived a killed thenq may yet write to the old one.
    name, copied = os.urandom(4).hex(), index_stamp(checkout)
    sandbox = sandbox_of(checkout, config, name)
    sandbox.create(checkout.common_dir)
    sandbox.adopt(checkout)
    entries = [line.replace("\t", " ", 1).split(" ", 4) for line in sandbox.names("ls-files", "--stage", "-v")]
    converted = sandbox.attributes((entry[4] for entry in entries), "filter", "working-tree-encoding")
    (sandbox.folder / "info/attributes").unlink()
    (sandbox.folder / "info/attributes").write_text("* -text -crlf !eol -ident -filter !working-tree-encoding\n")
    asked = as_lines(entry[2] for entry in entries)
    sizes = sandbox.call("cat-file", "--batch-check=%(objectsize)", "--buffer", stdin=asked).stdout.splitlines()

    dropped, marked, outside = [], [], dict[str, int]()
    for (tag, mode, _, stage, path), size in zip(entries, sizes, strict=True):
        facts = _facts(f"{checkout.root}/{path}")
        actual = (survey.mode_of(facts), b"%d" % facts.st_size) if facts else (None, b"")
        # Converted line ends and keywords show in the size, even if the rule that made them has gone since.
        if actual != (mode, size) or path in converted or stage != "0" or int(size) > max_file_bytes:
            dropped.append(path)
            if actual[0]:
                outside[path] = int(actual[1])
        elif tag != "H":
            marked.append(path)
    if marked:
        sandbox.names("update-index", "--no-assume-unchanged", "--stdin", given=marked)
        sandbox.names("update-index", "--no-skip-worktree", "--stdin", given=marked)
    sandbox.names("update-index", "--force-write-index", "--force-remove", "--stdin", given=dropped)
    written = sandbox.call("write-tree", env={"GIT_OBJECT_DIRECTORY": str(checkout.common_dir / "objects")})
    sandbox.point_head_at(tree := written.stdout.decode().strip())
    bulky = _beyond_limit({path: size for path, size in outside.items() if path in converted})
    return Base(
        name=name, tree=tree, max_file_bytes=max_file_bytes, copied=copied, seen=copied, outside=[*outside], bulky=bulky
    )


def follow(base: Base, checkout: Checkout, sandbox: Sandbox) -> bool:
    """Learns what has been added to the real index. False if a file has left it, and so may be ignored by now."""
    if (stamp := index_stamp(checkout)) != base.seen:
        real, own = set(git.exact_names(checkout.root, "ls-files", "--sparse")), set(sandbox.names("ls-files"))
        base.seen, base.removed = stamp, [*own - real]
        base.outside = [path for path in real - own if path[-1] != "/" and _facts(f"{checkout.root}/{path}")]
    return not any(_facts(f"{checkout.root}/{path}") for path in base.removed)


def _facts(path: str) -> os.stat_result | None:
    with contextlib.suppress(OSError):
        return os.lstat(path)
    return None


def _beyond_limit(sizes: dict[str, int]) -> list[str]:
    total = 0
    return [
        path for path in sorted(sizes, key=sizes.__getitem__) if (total := total + sizes[path]) > MAX_FILTERED_BYTES
    ]
