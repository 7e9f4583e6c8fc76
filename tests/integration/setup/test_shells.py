"""Tab completion and the hook lines, in the shells that people use."""

import json
import shlex
import subprocess

import pytest

from harness.waiting import wait_for
from harness.world import World

SHELLS = {
    "bash": "bash --rcfile /usr/share/bash-completion/bash_completion",
    "zsh": "zsh -d",
    "fish": "fish",
}


@pytest.fixture(scope="module")
def prepared():
    with World() as world:
        world.serve()
        agents = [world.stand_in(name) for name in ("billing", "two words")]
        spaced = agents[1].session_id
        agents[0].wait_state("idle")
        note = world.api("/api/notes", {"text": "Don't run $(touch ran), `touch ran`:\n\x1b[31mever"})["id"]
        advice = world.thenq("install-desktop", "--no-launcher").stdout.partition("~/.zshrc: ")[2].splitlines()[0]
        (world.home / ".zshrc").write_text(f"{advice}\nautoload -U compinit; compinit -u -D\n")
        # Without this folder, fish first reads every manual page.
        (world.home / ".local/share/fish/generated_completions").mkdir(parents=True)
        yield world, spaced, note


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_targets_and_notes(prepared, shell):
    world, spaced, note = prepared
    pane = world.open_pane(f"exec {SHELLS[shell]}", shell)
    pane.keys("echo ready$((1))" if shell != "fish" else "echo ready(echo 1)", "Enter")
    pane.wait_screen("ready1")
    for typed, completed in [
        ("thenq add --target bil", "thenq add --target billing"),
        (f"thenq todo send {spaced[:-1]}", f"thenq todo send {spaced}"),
        ("thenq done ", f"thenq done {note}"),
    ]:
        pane.keys("C-u", typed, "Tab")
        wait_for(lambda completed=completed: completed in pane.screen(), pane.screen)
    assert not (pane.cwd / "ran").exists()


def test_completion_makes_no_data_and_offers_commands_and_settings(world):
    def offered(line):
        asked = {"_THENQ_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return world.thenq(env=asked).stdout.split()

    assert offered("thenq autos") == ["plain,autostart"]
    assert offered("thenq list ") == ["plain,ideabox"]
    assert offered("thenq config get max_auto") == ["plain,max_auto_advance"]
    assert not world.data.exists()


def test_lines_that_an_agent_gives_to_the_users_shell_work_in_each(world):
    world.env["XDG_DATA_HOME"] = str(data := world.home / "it's \\\\ my $data")
    world.thenq("install-hooks", "--agent", "codex")
    line = json.loads((world.home / ".codex/hooks.json").read_text())["hooks"]["Stop"][0]["hooks"][0]["command"]
    script = data / "thenq/hooks/forward.sh"
    script.write_text('echo "$@" "$(cat)"; exit 2\n')
    for shell in ("sh", "bash", "zsh", "fish"):
        # The agent's own pid must arrive, and no failure.
        agent = f"echo $$; {shlex.join([shell, '-c', line])}; echo $?"
        done = subprocess.run(["sh", "-c", agent], env=world.env, input="{}", capture_output=True, text=True)
        pid, *printed = done.stdout.splitlines()
        assert (printed, done.stderr) == ([f"codex Stop {pid} {{}}", "0"], ""), shell
