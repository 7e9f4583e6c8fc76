"""Claude Code's command line, and its last turn as the screen shows it."""

import shlex

import pytest

from thenq.agents import registry
from thenq.agents.claude import conversations, launching, screen, status_file
from thenq.services.projects import preset_commands
from thenq.system.tmux import Capture

IN_PROCESS = ["--teammate-mode", "in-process"]
BANNER = " ▐▛███▛█   Claude Code v2.1.358\n"


@pytest.mark.parametrize(
    ("given", "conversation", "expected"),
    [
        ([], None, IN_PROCESS),
        (["--teammate-mode=tmux"], None, ["--teammate-mode=tmux"]),
        (["--", "hello"], None, [*IN_PROCESS, "--", "hello"]),
        (["-c", "--model", "m", "--", "hello"], "id", ["--model", "m", *IN_PROCESS, "--resume", "id"]),
        (["--resume", "other", "--fork-session", "-r"], "id", [*IN_PROCESS, "--resume", "id"]),
    ],
)
def test_arguments(given, conversation, expected):
    assert launching.command_arguments(given, conversation) == expected


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("claude -c --add-dir /x/claude", "claude --add-dir /x/claude RESUME"),
        ("nix develop -c claude --continue", "nix develop -c claude RESUME"),
        ("op run -- claude --model m", "op run -- claude --model m RESUME"),
        ("/bin/my-claude --continue", "/bin/my-claude RESUME"),
        ("sh -c claude", "sh -c 'claude RESUME'"),
        (
            "bash -lc 'cd ~/claude && . env; exec claude -c -n \"a; b\" 2>&1'",
            "bash -lc 'cd ~/claude && . env; exec claude -n \"a; b\" 2>&1 RESUME'",
        ),
        (
            "zsh -ic 'claude update; A=1 claude --model $(cat m) # claude\necho claude'",
            "zsh -ic 'claude update; A=1 claude --model $(cat m) RESUME # claude\necho claude'",
        ),
        ("env A=1 sh -c 'claude -c || claude'", "env A=1 sh -c 'claude RESUME || claude RESUME'"),
        ("sh -c 'exec \"$@\"' sh claude -c", "sh -c 'exec \"$@\"' sh claude RESUME"),
        ("sh -c 'mine \"$@\"'", "sh -c 'mine \"$@\"' thenq RESUME"),
        ("sh -c mine", "sh -c mine"),
    ],
)
def test_a_wrapper_keeps_its_own_words_and_the_agent_gets_the_conversation(given, expected):
    program, *arguments = shlex.split(given)
    expected = expected.replace("RESUME", "--teammate-mode in-process --resume id")
    assert preset_commands.for_agent([program], arguments, registry.Registry().named("claude"), "id") == shlex.split(
        expected
    )


def test_a_conversations_id_stays_text_in_a_script():
    command = preset_commands.for_agent(["sh"], ["-c", "codex"], registry.Registry().named("codex"), "a; $(b)")
    assert command == ["sh", "-c", "codex resume 'a; $(b)'"]


@pytest.mark.parametrize(
    ("above", "expected"),
    [
        (BANNER, ("", "", None, False)),
        (f"{BANNER}❯ fix\n  it\n● Done.\n\n  More?\n✻ Brewed for 3s", ("fix\nit", "Done.\n\nMore?", None, False)),
        ("  the end of a long reply?\n✻ Brewed for 3s", ("", "the end of a long reply?", None, False)),
        ("❯ fix\n● So far\n✢ Combobulating…", ("fix", None, None, True)),
        ("❯ fix\n  ⎿  Interrupted · What should Claude do instead?", ("fix", None, "interrupted", False)),
        ("❯ fix\n∷ API Error: 429 Slow\n  down", ("fix", "API Error: 429 Slow down", "limited", False)),
        ("● Earlier.\n❯ fix", ("fix", None, None, False)),
    ],
)
def test_the_last_turn(above, expected):
    text = f"{above}\n{' ' * 60}◐ medium\n{'─' * 80}\n❯\xa0\n{'─' * 80}\n"
    seen = screen.watch(Capture(text=text, cursor_row=above.count("\n") + 3))
    assert (seen.prompt, seen.reply, seen.pause, seen.busy) == expected


def test_long_directories_that_begin_alike_keep_their_conversations_apart(tmp_path):
    ids = {f"/{'x' * 200}/{digit}": f"{digit * 8}-0000-0000-0000-{'0' * 12}" for digit in "12"}
    for directory, conversation in ids.items():
        (folder := conversations.folder(tmp_path, directory)).mkdir(parents=True)
        (folder / f"{conversation}.jsonl").write_text('{"type": "user", "message": {"content": "hi"}}\n')
    for directory, conversation in ids.items():
        (found,) = conversations.past(tmp_path, directory)
        assert found.transcript == status_file.transcript_path(str(tmp_path), directory, conversation)
        assert [each for each in ids.values() if conversations.exists(tmp_path, directory, each)] == [conversation]
