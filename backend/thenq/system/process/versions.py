"""The versions of installed programs."""

import re
from pathlib import Path

from thenq.system.process import launch

Version = tuple[int, ...]
_NUMBER = re.compile(r"\d{1,9}(\.\d{1,9}){1,2}")
_IN_MANIFEST = re.compile(r'"version":\s*"([^"]*)"')


def parse(text: str) -> Version:
    """The first dotted number. Empty when there is none."""
    found = _NUMBER.search(text)
    return tuple(map(int, found[0].split("."))) if found else ()


def asked(program: str) -> Version:
    return parse(launch.output_of(program, "--version", timeout=15) or "")


def installed(program: str) -> Version:
    """An npm package is not run for it: some take seconds to answer, and one unpacks 200 MB first."""
    manifests = (folder / "package.json" for folder in Path(program).resolve().parents)
    manifest = next((each for each in manifests if "node_modules" in each.parts and each.is_file()), None)
    found = manifest and _IN_MANIFEST.search(manifest.read_text("utf-8", errors="replace"))
    return parse(found[1]) if found else asked(program)
