"""A git repository with thenq's releases, and a copy of thenq that was installed from somewhere."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import thenq

ROOT = Path(__file__).parents[2]


class Repository:
    def __init__(self, world, name="the source"):
        self._env = world.env
        self.path = world.home / name
        self.path.mkdir()
        self.url = self.path.as_uri()
        self.git("init")

    def git(self, *arguments):
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
        subprocess.run(git, env=self._env, cwd=self.path, check=True, capture_output=True)

    def tag(self, *tags):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", "A release")
        for tag in tags:
            self.git("tag", "-m", "A release", tag)

    def release(self, version, code=""):
        """Laid out as an sdist, whose page is built already."""
        if not (self.path / "backend").exists():
            for name in ("backend", "build", "hooks", "locales"):
                shutil.copytree(ROOT / name, self.path / name, ignore=shutil.ignore_patterns("__pycache__"))
            for name in ("pyproject.toml", "README.md"):
                shutil.copy(ROOT / name, self.path)
            (self.path / "web/dist").mkdir(parents=True)
            (self.path / "web/dist/index.html").touch()
        (self.path / "PKG-INFO").write_text(f"Metadata-Version: 2.1\nName: thenq\nVersion: {version}\n")
        (self.path / "backend/thenq/__init__.py").write_text(f'__version__ = "{version}"\n{code}')
        self.tag(f"v{version}")


def write_metadata(folder, direct_url):
    """What pip leaves beside the package. With `folder` on PYTHONPATH, thenq takes it for its own."""
    info = folder / f"thenq-{thenq.__version__}.dist-info"
    info.mkdir(parents=True, exist_ok=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: thenq\nVersion: {thenq.__version__}\n")
    (info / "direct_url.json").write_text(json.dumps(direct_url))
    return info


def from_git(url):
    return {"url": url, "vcs_info": {"vcs": "git", "commit_id": "0" * 40}}


def install_in_venv(folder, url):
    """Copied in, which saves a build. pip and thenq's libraries are borrowed from the tests' own environment."""
    venv.create(folder, symlinks=True)
    packages = folder / Path(sysconfig.get_path("purelib")).relative_to(sys.prefix)
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    shutil.copytree(ROOT / "backend/thenq", packages / "thenq")
    for name in ("hooks", "locales"):
        shutil.copytree(ROOT / name, packages / "thenq/_data" / name)
    info = write_metadata(packages, from_git(url))
    own = [path.relative_to(packages) for path in packages.glob("thenq*/**/*") if path.is_file()]
    (info / "RECORD").write_text("".join(f"{path},,\n" for path in [*own, f"{info.name}/RECORD"]))
    return [str(folder / "bin/python"), "-m", "thenq"]
