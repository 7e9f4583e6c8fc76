import json
import re
from pathlib import Path
from typing import get_args

import pytest

from harness.projects import commit, repository
from thenq.core.holds import Hold
from thenq.core.notes.attempt import RouteName
from thenq.core.notes.note import Status
from thenq.core.sessions.session import State
from thenq.services.setup import settings_page
from thenq.store import catalog
from thenq.store.log import Happening, Kind

ROOT = Path(__file__).parents[3]
ENGLISH = json.loads((ROOT / "locales/en.json").read_text())


@pytest.mark.parametrize("path", sorted(set(ROOT.glob("locales/*.json")) - {ROOT / "locales/en.json"}), ids=str)
def test_a_shipped_catalog_has_every_string_and_placeholder(path):
    def shape(strings):
        return {key: catalog.placeholders(text) for key, text in strings.items()}

    assert shape(json.loads(path.read_text())) == shape(ENGLISH | settings_page.strings())


def test_every_string_that_the_code_names_exists():
    kinds = {"hold": Hold, "state": State, "status": Status, "route": RouteName, "log": Kind}
    named = {f"{prefix}.{value}" for prefix, kind in [*kinds.items(), ("log", Happening)] for value in get_args(kind)}
    for path in [*ROOT.glob("backend/**/*.py"), *ROOT.glob("web/src/**/*.ts*")]:
        named |= set(re.findall(r'"((?:advice|doctor|merge|removal|finish|review|verify)\.[a-z_]+)"', path.read_text()))
        named |= set(re.findall(r'\b(?:t|text)\(\s*"([a-z_]+\.[a-z_.]+)"', path.read_text()))
    # It is a setting of git's.
    named.remove("merge.ff")
    assert {key for key in named if key not in ENGLISH and f"{key}.other" not in ENGLISH} == set()


def test_the_users_catalog_is_picked_up_and_a_broken_one_falls_back(world):
    folder = world.data / "locales"
    folder.mkdir(parents=True)
    own = {"language.name": "Pirate", "ideabox": "Chest", "log.held": "Aground: {nonsense}", "tray.quit": 5}
    (folder / "xx.json").write_text(json.dumps(own, indent=1).replace("\n", "\r\n"), "utf-8-sig")
    (folder / "yy.json").write_text('{"ideabox": "Box",')
    (folder / "de.json").write_text('{"ideabox": "Kiste"}')
    world.env["LANG"] = "tr_TR.UTF-8"
    world.serve()
    assert world.api("/api/catalog")["language.name"] == "Türkçe"
    (language,) = (each for each in world.api("/api/settings")["fields"] if each["key"] == "language")
    assert (language["label"], language["choices"]["xx"]) == ("Dil", "Pirate")
    assert {code: language["choices"][code] for code in ("en", "de", "es", "ja", "tr", "zh")} == {
        "en": "English",
        "de": "Deutsch (maschinell übersetzt)",
        "es": "Español (traducción automática)",
        "ja": "日本語（機械翻訳）",
        "tr": "Türkçe (makine çevirisi)",
        "zh": "简体中文（机器翻译）",
    }

    world.api("/api/settings", {"key": "language", "value": "xx"}, "PATCH")
    assert world.api("/api/catalog") == ENGLISH | {"language.name": "Pirate", "ideabox": "Chest"}
    world.api("/api/settings", {"key": "language", "value": "yy"}, "PATCH")
    assert world.api("/api/catalog") == ENGLISH
    assert any("yy.json" in check["detail"] for check in world.api("/api/checks"))


def test_checks_and_worktree_messages_are_translated_for_the_window_and_english_for_scripts(world):
    shop = repository(world, "shop")
    world.env["LANG"] = "de_DE.UTF-8"
    world.serve()
    assert world.api("/api/checks")[0]["detail"] == "thenq läuft."
    assert world.json("doctor")[0]["detail"] == "thenq is running."

    tree = Path(world.api("/api/worktrees", {"path": str(shop), "branch": "fix"})["path"])
    commit(world, tree, "totals.py", "total = 2\n")
    (tree / "draft.txt").touch()
    merged = world.api("/api/worktrees/merge", {"path": str(tree)})["message"]
    assert merged == "fix wurde in main gemergt. Ohne Commit und daher nicht enthalten: draft.txt."
    shown = world.api("/api/worktrees/remove", {"path": str(tree)})
    assert shown["losses"] == ["Datei ohne Commit: draft.txt"]
    removal = world.json("worktree", "remove", tree, "--confirm", shown["confirmation"])
    assert removal["losses"] == ["Uncommitted file: draft.txt"]
