"""Which catalog a desktop gets, and wide characters in the CLI."""

import json
import plistlib
import sys

import pytest

from thenq.cli.output import table
from thenq.store import catalog
from thenq.system import paths


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(paths, "data_dir", lambda: tmp_path)
    return tmp_path


def chosen(language="auto"):
    return catalog.load(language)["language.code"]


@pytest.mark.parametrize(
    ("variables", "code"),
    [
        ("", "en"),
        ("LANG=ja_JP", "ja"),
        ("LANG=zh_CN.UTF-8", "zh-Hans"),
        ("LANG=zh_SG.GB2312", "zh-Hans"),
        ("LANG=zh_TW.UTF-8", "en"),
        ("LANG=tr_TR@euro", "tr"),
        ("LANG=tr_TR LC_MESSAGES=ja_JP.eucJP LC_ALL=", "ja"),
        ("LC_MESSAGES=ja_JP LC_ALL=tr_TR", "tr"),
        ("LANG=en_US.UTF-8 LANGUAGE=zh_CN:zh:en", "zh-Hans"),
        ("LANG=tr_TR LANGUAGE=xx_YY::zh_HK:ja:en", "ja"),
        ("LANG=ja_JP LANGUAGE=en_GB:ja", "en"),
        ("LANG=ja_JP LANGUAGE=xx", "ja"),
        ("LANG=ja_JP LANGUAGE=../locales/tr:" + "x" * 300, "ja"),
        ("LANG=ja_JP LANGUAGE=ja LC_ALL=C", "en"),
    ],
    ids=lambda value: value[:50],
)
def test_the_environment_chooses_the_language(home, monkeypatch, variables, code):
    for variable in variables.split():
        monkeypatch.setenv(*variable.split("="))
    assert chosen() == code
    assert chosen("tr") == "tr"


def preferring(*languages):
    return plistlib.dumps({"AppleLanguages": languages}, fmt=plistlib.FMT_BINARY)


@pytest.mark.parametrize(
    ("preferences", "code"),
    [
        pytest.param(preferring("zh-Hans-CN", "en-CN"), "zh-Hans", id="simplified"),
        pytest.param(preferring("zh-Hans-HK"), "zh-Hans", id="simplified in Hong Kong"),
        pytest.param(preferring("zh-Hant-CN", "xx", "ja-JP"), "ja", id="third choice"),
        pytest.param(preferring("en-JP", "ja-JP"), "en", id="English first"),
        pytest.param(preferring("ja")[:20], "en", id="cut short"),
        pytest.param(b"<plist><dict>", "en", id="broken XML"),
    ],
)
def test_an_app_from_the_finder_follows_the_preferred_languages(home, monkeypatch, preferences, code):
    (home / "Library/Preferences").mkdir(parents=True)
    (home / "Library/Preferences/.GlobalPreferences.plist").write_bytes(preferences)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert chosen() == code


def test_a_users_catalog_for_a_region_or_a_script_is_found(home):
    (home / "locales").mkdir()
    for code in ("zh_CN", "zh-Hant"):
        (home / f"locales/{code}.json").write_text(json.dumps({"ideabox": code}))
    mainland, traditional = catalog.load("zh-CN"), catalog.load("zh-Hant-TW")
    assert (mainland["ideabox"], mainland["tray.quit"]) == ("zh_CN", "退出")
    assert (traditional["ideabox"], traditional["tray.quit"]) == ("zh-Hant", "Quit")


def test_a_table_lines_up_in_terminal_cells():
    rows = [("請求書", "idle", "日本語"), ("cafe\u0301", "作業中", "b"), ("🚀 go", "busy", "")]
    assert table(rows) == ["請求書  idle    日本語", "cafe\u0301    作業中  b", "🚀 go   busy"]
    assert table([]) == []
