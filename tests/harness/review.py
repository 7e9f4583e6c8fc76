"""A puppet in a git checkout, whose turns the test fills with edits."""

from pathlib import Path

from harness.projects import git
from harness.puppet import SLEEP, Puppet
from harness.waiting import wait_for

LINES = "".join(f"line {number}\n" for number in range(30))


def make_checkout(world, folder):
    folder = Path(folder)
    git(world, folder, "init", "-b", "main")
    git(world, folder, "config", "user.name", "Ada")
    git(world, folder, "config", "user.email", "ada@example.com")
    (folder / "a.txt").write_text(LINES)
    (folder / ".gitignore").write_text(".env\n")
    git(world, folder, "add", ".")
    git(world, folder, "commit", "-m", "Begin")
    return folder


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def take_turn(agent, work=lambda: None, message="ok"):
    """Returns the prompt."""
    agent.begin(prompt := agent.submitted())
    work()
    agent.finish(message)
    return prompt


def run_note(agent, text, work=lambda: None, **options):
    """Returns the note once it is done, and its last checkpoint is there."""
    note = agent.park(text, send=True, **options)
    take_turn(agent, work)
    return recorded(agent.world, note)


def recorded(world, note):
    world.wait_note(note, status="done")
    world.api(f"/api/notes/{note}/review")
    return world.note(note)


def changed_lines(world, note):
    lines = world.thenq("diff", note).stdout.splitlines()
    return [line for line in lines if line[:1] in "+-" and line[:3] not in ("+++", "---")]


def wait_verification(world, note, state):
    return wait_for(
        lambda: (found := world.note(note))["verification"]["state"] == state and found, lambda: world.note(note)
    )


def puppet_in(world, folder, command=SLEEP):
    pane = world.open_pane(command, folder)
    return Puppet(world, int(pane.tmux("display", "-p", "-t", pane.id, "#{pane_pid}"))).announce()


def puppet_in_checkout(world, folder="project"):
    puppet = puppet_in(world, folder)
    make_checkout(world, puppet.cwd)
    return puppet


def park(agent, text, verify, **options):
    return agent.park(text, conditions={"verify": verify}, **options)


def gated(world, agent):
    """A command that passes once the gate exists, that gate, and the file in which each run leaves its pid."""
    gate, runs = (world.home / f"{agent.id}.{name}" for name in ("gate", "runs"))
    return f"echo $$ >>{runs}; until [ -e {gate} ]; do sleep 0.02; done", gate, runs


def wait_runs(runs, count):
    wait_for(lambda: runs.exists() and len(runs.read_text().split()) == count)
    return [*map(int, runs.read_text().split())]


def begin_verifying(agent, then="false"):
    """Returns a note whose verify command waits, and the gate at which it goes on with `then`."""
    command, gate, runs = gated(agent.world, agent)
    note = park(agent, "first", f"{command}; {then}", send=True)
    take_turn(agent)
    wait_runs(runs, 1)
    return note, gate


def quit_agent(agent):
    agent.process.kill()
    wait_for(lambda: agent.session() is None, "its process to be missed")
