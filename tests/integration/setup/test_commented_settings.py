"""Gemini's settings may hold comments. They outlive thenq's hooks."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.mutations import processor_seconds
from thenq.agents import registry
from thenq.agents.shared.setup import MARK
from thenq.core.errors import ThenqError
from thenq.services.setup.hooks import hook_removal, hook_setup
from thenq.system.files import commented_json_file

GEMINI = registry.Registry().named("gemini")
SETTINGS = """// Mine
{
    "url": "http://example.com/*not a comment*/", // it's "quoted"
    /* "ui": {},
       later */
    "hooks": {
        "AfterAgent": [
            {"hooks": [{"type": "command", "command": "say done"}]} // loud
        ]
        // more to come
    },
    "limit": 1e+3 // last
}
"""
TEXTS = {
    "hooks": SETTINGS,
    "bom-crlf": "\ufeff" + SETTINGS.replace("\n", "\r\n"),
    "no-hooks": '{\n\t"a": 1 // one\n}\n',
    "empty-hooks": '{"hooks": { // none yet\n}}\n',
    "one-line": '/* a */{/* b */"a"/* c */:/* d */[]/* e */}\n',
    "only-comments": "// Nothing yet\n",
}


@pytest.fixture
def settings(world, monkeypatch):
    for name, value in world.env.items():
        monkeypatch.setenv(name, value)
    (world.home / ".gemini").mkdir()
    return world.home / ".gemini/settings.json"


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_hooks_come_and_go_and_comments_stay(settings, text):
    settings.write_bytes(text.encode())
    comments, content = commented_json_file.comments(settings), commented_json_file.read(settings)
    list(hook_setup.install(GEMINI))
    installed = settings.read_bytes().decode()
    assert hook_setup.is_current(GEMINI) and installed.count(MARK) == 4
    assert comments and commented_json_file.comments(settings) == comments
    letters = iter(installed)
    assert all(letter in letters for letter in text), "Something was taken out."
    assert installed.count("\r\n") == (installed.count("\n") if "\r" in text else 0)
    list(hook_removal.uninstall(GEMINI))
    assert settings.read_bytes() == text.encode()

    list(hook_setup.install(GEMINI))
    settings.write_bytes(settings.read_bytes().replace(b'"name": "thenq"', b'/* Later */ "name": "thenq"', 1))
    list(hook_removal.uninstall(GEMINI))
    assert sorted(commented_json_file.comments(settings)) == sorted([*comments, "/* Later */"])
    assert commented_json_file.read(settings) == {key: value for key, value in content.items() if value != {}}


def test_a_later_edit_stays_and_the_rest_gets_its_bytes_back(settings):
    settings.write_text(SETTINGS)
    list(hook_setup.install(GEMINI))
    settings.write_text(settings.read_text().replace("1e+3", "7"))
    list(hook_removal.uninstall(GEMINI))
    assert settings.read_text() == SETTINGS.replace("1e+3", "7")


@pytest.mark.parametrize("line", ['"a": 1,}', "a: 1}", "'a': 1}", '"a": 0x1}', '"a": #}', '"a": 1 /*' + "\n" * 200])
def test_what_gemini_refuses_is_refused(settings, line):
    settings.write_text(text := "{ // Mine\n" + line)
    with processor_seconds(2, line), pytest.raises(ThenqError, match=r"line 20?2?: this is not valid JSON"):
        list(hook_setup.install(GEMINI))
    assert settings.read_text() == text


def test_comments_are_refused_where_the_agent_takes_none(world, settings):
    world.claude_settings.parent.mkdir()
    world.claude_settings.write_text(SETTINGS)
    with pytest.raises(ThenqError, match="line 1"):
        list(hook_setup.install(registry.Registry().named("claude")))
    assert world.claude_settings.read_text() == SETTINGS


KEYS = st.sampled_from(["a", "b", "//", "/*"])
VALUES = st.recursive(
    st.sampled_from([None, 2, "*/", "\u2028"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)


@given(st.dictionaries(KEYS, VALUES), st.dictionaries(KEYS, VALUES), st.data())
def test_any_change_keeps_every_comment(tmp_path_factory, before, after, data):
    gaps = st.sampled_from(["", "\n", " // one, ]\n", '/* "two" */', "\n  // three\n  "])
    lines = json.dumps(before, indent=0, separators=("\n,", "\n:\n")).split("\n")
    path = tmp_path_factory.getbasetemp() / "commented.json"
    path.write_text("// Mine\n" + "".join(line + data.draw(gaps) for line in lines))
    comments = commented_json_file.comments(path)
    path.write_bytes(commented_json_file.encoded(path, after))
    assert (commented_json_file.read(path), commented_json_file.comments(path)) == (after, comments)
