"""The hatch hook that builds the page, so that no built file is committed and every package carries one."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

OLDEST_NODE = 18
ADVICE = f"Install Node.js {OLDEST_NODE} or newer with npm, or install thenq from a wheel or sdist, which need neither."


class WebHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        web = root / "web"
        from_sdist = (root / "PKG-INFO").exists() and (web / "dist" / "index.html").exists()
        if not from_sdist:
            build_page(web)
        # An editable install serves the checkout's own page.
        if version != "editable":
            inside = "web/dist" if self.target_name == "sdist" else "thenq/_data/web/dist"
            build_data["force_include"][str(web / "dist")] = inside


def build_page(web: Path) -> None:
    for program in ("node", "npm"):
        if shutil.which(program) is None:
            raise SystemExit(f"thenq's page cannot be built: `{program}` is not on PATH. {ADVICE}")
    found = run(web, "node", "--version").strip()
    if int(found.removeprefix("v").split(".")[0]) < OLDEST_NODE:
        raise SystemExit(f"thenq's page cannot be built: Node.js {found} is too old. {ADVICE}")

    installed = web / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (web / "package-lock.json").stat().st_mtime:
        # A first install leaves out the linters. A developer's checkout keeps the ones it has.
        linters = "--include=dev" if (web / "node_modules" / "typescript").exists() else "--omit=dev"
        run(web, "npm", "ci", linters, "--ignore-scripts", "--no-audit", "--no-fund")
    run(web, "npm", "run", "build")


def run(folder: Path, *command: str) -> str:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise SystemExit(f"thenq's page cannot be built: `{' '.join(command)}` failed.\n{result.stdout}{result.stderr}")
    return result.stdout
