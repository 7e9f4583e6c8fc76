"""This copy of thenq: the command that replaces it, and putting it back if that goes wrong."""

import contextlib
import shlex
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from thenq.system.install import source
from thenq.system.process import launch


class Replacement(Struct, frozen=True):
    # For `sh`.
    command: str
    # The files and folders that it changes. Empty where they are not thenq's to change.
    parts: Sequence[Path] = ()


class Started(Struct, frozen=True):
    """How the app runs, to start it the same way. One release asks another for this."""

    with_desktop: bool
    environment: dict[bytes, bytes]


def replacement(url: str, tag: str) -> Replacement:
    if launch.is_bundled():
        return _of_bundle(url, tag)
    if checkout := source.editable_checkout():
        git = ["git", "-C", str(checkout)]
        return Replacement(
            _in_turn(
                [*git, "fetch", url, "tag", tag], [*git, "checkout", "--no-overwrite-ignore", tag], _pip("-e", checkout)
            )
        )
    packages, program = Path(sysconfig.get_path("purelib")), Path(sysconfig.get_path("scripts"), "thenq")
    in_venv = sys.prefix != sys.base_prefix and Path(__file__).resolve().is_relative_to(packages.resolve())
    # Never by name: whatever an index has under it is not this project.
    return Replacement(_in_turn(_pip(f"git+{url}@{tag}")), [packages, program] if in_venv else [])


@contextlib.contextmanager
def undone_on_failure(parts: Sequence[Path]) -> Iterator[None]:
    spare = Path(tempfile.mkdtemp(prefix=".thenq-before-update-", dir=parts[0].parent))
    copies = {part: spare / str(number) for number, part in enumerate(parts) if part.exists()}
    try:
        for part, copy in copies.items():
            if part.is_dir():
                shutil.copytree(part, copy, symlinks=True)
            else:
                shutil.copy2(part, copy)
    except BaseException:
        shutil.rmtree(spare, ignore_errors=True)
        raise
    try:
        yield
    except BaseException:
        # If this fails too, the copies stay.
        for part, copy in copies.items():
            with contextlib.suppress(FileNotFoundError):
                shutil.move(part, copy.with_suffix(".failed"))
            shutil.move(copy, part)
        shutil.rmtree(spare, ignore_errors=True)
        raise
    shutil.rmtree(spare, ignore_errors=True)


def _pip(*arguments: str | Path) -> list[str | Path]:
    if source.is_installed_by_uv():
        return ["uv", "pip", "install", "--python", sys.executable, *arguments]
    return [sys.executable, "-m", "pip", "install", "--quiet", "--use-pep517", *arguments]


def _of_bundle(url: str, tag: str) -> Replacement:
    """The folder around a bundle's program may hold other things too, so only its own parts are replaced."""
    program = Path(sys.executable).resolve()
    if program.parent.match("*.app/Contents/MacOS"):
        built, parts = "thenq.app", [program.parents[1]]
    else:
        built, parts = "thenq", [program.with_name("_internal"), program]
    steps = _in_turn(
        ["git", "-c", "advice.detachedHead=false", "clone", "--quiet", "--branch", tag, url, "."],
        ["sh", "build/bundle.sh"],
        ["rm", "-rf", *parts],
        ["cp", "-R", f"dist/{built}/.", parts[0].parent],
    )
    return Replacement(f"""(work=$(mktemp -d) && trap 'rm -rf "$work"' EXIT && cd "$work" && {steps})""", parts)


def _in_turn(*commands: Sequence[str | Path]) -> str:
    return " && ".join(shlex.join(map(str, command)) for command in commands)
