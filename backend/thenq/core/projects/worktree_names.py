"""The names of a new branch and of its folder."""

import hashlib
import re
import unicodedata

from thenq.core.errors import ThenqError

MAX_BRANCH_BYTES = 200
DEFAULT_PATTERN = "../{branch}"
_MAX_FOLDER_CHARS = 80
# The rules of `git check-ref-format --branch`, spelled out so that the error can name the one that was broken.
_FORBIDDEN = {
    r"\A\Z": "is empty",
    r"[ \t]": "has a space; a dash will do",
    r"[\x00-\x1f\x7f\ud800-\udfff]": "has a character that is not text",
    r"[~^:?*\[\\]|\.\.|@\{|//|/\.|\.lock/": "has {found!r} in it",
    r"\A[-./]": "begins with {found!r}",
    r"([./]|\.lock)\Z": "ends with {found!r}",
    r"\A(HEAD|@)\Z": "is git's own word for the current commit",
}


def check_branch(branch: str) -> None:
    if len(branch.encode(errors="replace")) > MAX_BRANCH_BYTES:
        raise ThenqError(f"The branch name is too long: the limit is {MAX_BRANCH_BYTES} bytes.")
    for pattern, fault in _FORBIDDEN.items():
        if found := re.search(pattern, branch):
            raise ThenqError(f"git does not allow the branch name {branch!r}: it {fault.format(found=found[0])}.")


def folder_name(branch: str) -> str:
    """Lower-case ASCII, never hidden and never like an option."""
    plain = unicodedata.normalize("NFKD", branch).casefold().replace("\N{LATIN SMALL LETTER DOTLESS I}", "i")
    kept = re.sub(r"[^a-z0-9._-]", "", plain.replace("/", "-"))[:_MAX_FOLDER_CHARS].strip("-.")
    return kept or f"branch-{hashlib.sha256(branch.encode()).hexdigest()[:6]}"


def filled(pattern: str, branch: str, project: str) -> str:
    """A pattern without the branch names the folder that holds all the worktrees."""
    pattern = pattern if "{branch}" in pattern else pattern + "/{branch}"
    values = {"branch": folder_name(branch), "project": project}
    return re.sub(r"\{(branch|project)\}", lambda found: values[found[1]], pattern)
