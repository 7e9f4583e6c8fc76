"""Removing thenq's data, and the program itself."""

import shlex
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from thenq.system import paths
from thenq.system.files import own_files
from thenq.system.install import source
from thenq.system.process import launch


def data_folders() -> list[Path]:
    """On macOS, the two are one."""
    return [folder for folder in dict.fromkeys([paths.data_dir(), paths.settings_file().parent]) if folder.exists()]


def purge() -> Iterator[str]:
    web_views_cache = platformdirs.user_cache_path("thenq")
    for folder in filter(Path.exists, [*data_folders(), web_views_cache]):
        if folder.is_symlink():
            yield f"Removed the link {folder}. What it led to is still in {folder.resolve()}."
        else:
            shutil.rmtree(folder)
            yield f"Deleted {folder}."
        own_files.remove(folder)


def remove_program() -> str:
    """Only what build/install.sh has made: any other place may hold more than thenq. Import nothing after this."""
    environment, link = Path.home() / ".local/lib/thenq", Path.home() / ".local/bin/thenq"
    if environment.resolve() != Path(sys.prefix).resolve() or launch.is_bundled():
        return f"To remove the program itself, {_advice()}"
    if link.is_symlink() and link.resolve().is_relative_to(environment.resolve()):
        own_files.remove(link)
    shutil.rmtree(environment.resolve())
    own_files.remove(environment)
    return f"Removed the program from {environment}."


def _advice() -> str:
    if launch.is_bundled():
        program = Path(sys.executable).resolve()
        is_app = program.parent.match("*.app/Contents/MacOS")
        parts = [program.parents[2]] if is_app else [program, program.with_name("_internal")]
        return f"delete any link to it, and run: {shlex.join(['rm', '-r', *map(str, parts)])}"
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return "run: pipx uninstall thenq"
    if Path(sys.prefix, "uv-receipt.toml").exists():
        return "run: uv tool uninstall thenq"
    if source.is_installed_by_uv():
        return f"run: uv pip uninstall --python {shlex.quote(sys.executable)} thenq"
    return f"run: {shlex.quote(sys.executable)} -m pip uninstall thenq"
