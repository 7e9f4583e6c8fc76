"""Started by the desktop, thenq has what the user's shell files set."""

import shutil
import subprocess

import psutil
import pytest

from harness.desktop import Desktop
from harness.waiting import wait_for
from harness.world import THENQ

KEY = "made-up key\nwith=two lines ü"
PROFILE = f"""echo Welcome
export CLAUDE_CONFIG_DIR=$HOME/work CODEX_HOME=$HOME/codex PROVIDER_KEY='{KEY}'
"""
STARTS_TMUX = '[ -n "$TMUX" ] || exec tmux\n'


def log_in(world, shell, **variables):
    """As the desktop does, with none of the shell's variables."""
    entry = world.home / ".config/autostart/thenq.desktop"
    env = world.env | {"SHELL": shutil.which(shell) or shell, **variables}
    subprocess.run(["gio", "launch", entry], env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    wait_for((world.data / "run/app.sock").exists, "the app")


def environment_of_a_new_agent(world):
    world.own_server("default")
    (project := world.home / "new").mkdir()
    world.api("/api/sessions", {"path": str(project), "preset": "mine"})
    pid = world.tmux("display", "-p", "-t", "claude-new", "#{pane_pid}")

    def agent():
        family = [leader := psutil.Process(int(pid)), *leader.children(recursive=True)]
        return next((each for each in family if each.cmdline()[:4] == [*THENQ, "stand-in"]), None)

    return wait_for(agent, "the agent").environ()


@pytest.fixture
def autostarted(world):
    world.config.parent.mkdir(parents=True)
    world.config.write_text(
        f'[presets.mine]\nagent = "claude"\ncommand = "{THENQ[0]}"\nargs = ["-m", "thenq", "stand-in", "new"]\n'
    )
    world.thenq("autostart", "on", env={"PROVIDER_KEY": KEY, "CLAUDE_CONFIG_DIR": str(world.home / "work")})
    return world


@pytest.mark.parametrize(
    ("shell", "files"),
    [
        ("bash", {".bash_profile": PROFILE}),
        ("bash", {".bash_profile": "", ".bashrc": STARTS_TMUX + PROFILE}),
        ("zsh", {".zprofile": PROFILE, ".zshrc": STARTS_TMUX, ".zlogout": "echo Bye"}),
        ("fish", {".config/fish/config.fish": PROFILE}),
    ],
)
def test_it_finds_sessions_and_starts_agents_as_from_a_terminal(autostarted, shell, files):
    world = autostarted
    for name, text in files.items():
        (world.home / name).parent.mkdir(parents=True, exist_ok=True)
        (world.home / name).write_text(text)
    # With no hooks and on a server that thenq does not know, only its folder tells of it.
    command = f"exec env -u TMUX CLAUDE_CONFIG_DIR={world.home}/work {' '.join(THENQ)} stand-in api"
    pane = world.open_pane(command, "api", "../hidden")
    log_in(world, shell)
    pane.wait_state("idle")

    given = environment_of_a_new_agent(world)
    assert (given["PROVIDER_KEY"], given["CODEX_HOME"]) == (KEY, str(world.home / "codex"))
    assert given["CLAUDE_CONFIG_DIR"] == str(world.home / "work") and "THENQ_READING_SHELL" not in given
    # A running app replaces its files while they are read.
    world.thenq("quit")
    written = [path for folder in (".config", ".local") for path in (world.home / folder).rglob("*") if path.is_file()]
    assert {str(path.relative_to(world.home)) for path in written if b"made-up key" in path.read_bytes()} <= set(files)


def test_a_variable_that_the_shell_unsets_is_gone_and_the_entrys_folders_stay(autostarted):
    world = autostarted
    (world.home / ".zshrc").write_text("unset OLD_KEY\nexport TMUX_TMPDIR=$HOME/nowhere\n")
    log_in(world, "zsh", OLD_KEY="made-up")
    given = environment_of_a_new_agent(world)
    assert "OLD_KEY" not in given and given["TMUX_TMPDIR"] == world.env["TMUX_TMPDIR"]


@pytest.mark.parametrize("command", ["show", "toggle", "quick"])
def test_a_launcher_or_a_key_that_starts_it_gives_it_the_shells_variables(autostarted, command):
    world = autostarted
    Desktop(world, tray=False)
    (world.home / ".zshrc").write_text(PROFILE + "echo read >>$HOME/reads\n")
    for _ in range(2):
        world.thenq(command, "--login", env={"SHELL": shutil.which("zsh")})
    assert environment_of_a_new_agent(world)["PROVIDER_KEY"] == KEY
    assert (world.home / "reads").read_text() == "read\n"


@pytest.mark.parametrize(("shell", "cause"), [("zsh", "ended before it ran a command"), ("/gone", "could not be run")])
def test_a_shell_that_tells_nothing_is_named_in_the_log(autostarted, shell, cause):
    (autostarted.home / ".zshrc").write_text("exec true\n")
    log_in(autostarted, shell)
    assert autostarted.state()["notes"] == []
    assert cause in (autostarted.data / "thenq.log").read_text()
