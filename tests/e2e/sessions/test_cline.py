"""What is particular to Cline: its adverts, its hook files and its hub."""

import os
import subprocess

import psutil
import pytest

from harness import clis
from harness.clis.cline import ADVERT
from harness.waiting import wait_for


def send(world, pane, text):
    return world.api("/api/notes", {"text": text, "session": pane.session_id, "send": True})["id"]


def has_hub(world):
    hubs = (each for each in psutil.process_iter(["cmdline"]) if "--cline-hub-daemon" in (each.info["cmdline"] or ()))
    return any(hub.environ().get("HOME") == str(world.home) and hub.net_connections() for hub in hubs)


def test_a_hook_file_of_the_users_is_kept(world):
    folder = world.home / ".cline/hooks"
    folder.mkdir(parents=True)
    (folder / "TaskStart").write_text("#!/bin/sh\necho mine\n")
    assert f"Kept your own {folder / 'TaskStart'}" in world.thenq("install-hooks", "--agent", "cline").stdout
    assert os.access(folder / "TaskComplete", os.X_OK)
    world.thenq("uninstall-hooks", "--agent", "cline")
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"TaskStart": "#!/bin/sh\necho mine\n"}


def test_adverts_hold_notes_and_the_hub_speaks_for_the_right_session(world):
    cli, model = clis.driver("cline", world), world.models
    world.serve()
    cli.configure(world.home)
    world.thenq("install-hooks", "--agent", "cline")
    first = world.open_pane(f"exec {cli.command()}", "first")
    first.wait_screen(ADVERT)
    first.wait_state("waiting")
    lines = "\n".join(f"line {number}" for number in range(150))
    note = send(world, first, lines)
    world.wait_note(note, hold="dialog")
    assert ADVERT in first.screen()
    first.keys("Escape")
    world.wait_note(note, status="done")
    assert len(model.received(lines)) == 1

    # The hub is a child of the first session, and runs the hooks of the second.
    wait_for(lambda: has_hub(world), "the hub")
    second = cli.start("second")
    words = "word " * 1570 + "end"
    world.wait_note(send(world, second, f"{words} [[say The second is done.]]"), status="done")
    assert len(model.received(words)) == 1
    # Only a hook has the Markdown that the screen renders.
    note = send(world, second, "again [[say Use **this** one.]]")
    assert world.wait_note(note, status="done")["result"] == "Use **this** one."
    assert second.session()["hooked"]
    send(world, second, "failing [[http 400]]")
    second.wait_state("error")
    assert first.session()["state"] == "idle" and len(world.state()["sessions"]) == 2


@pytest.mark.parametrize("ending", ["first", "lost"])
def test_a_start_that_is_heard_after_the_turn_leaves_the_session_free(world, ending):
    world.serve()
    pane = clis.driver("cline", world).start(hooks=True)
    pane.wait_state("idle")
    script, calls = world.data / "hooks/forward.sh", world.home / "calls"
    calls.mkdir()
    aside = script.rename(script.with_suffix(".aside"))
    script.write_text(f'#!/bin/sh\ncd {calls} && cat >"$2.part" && mv "$2.part" "$2"\n')
    script.chmod(0o700)

    note = send(world, pane, "quick [[say It was quick.]]")
    pane.wait_screen(r"It was quick\.(?!]])")
    # Cline waits for no hook, so their calls come in any order.
    for name in ["TaskComplete", "TaskStart"] if ending == "first" else ["TaskStart"]:
        wait_for((calls / name).exists, name)
        command = [aside, "cline", name, str(pane.session()["pid"])]
        subprocess.run(command, input=(calls / name).read_bytes(), env=world.env, check=True)
    aside.rename(script)
    assert pane.session()["hooked"]
    assert world.wait_note(note, status="done")["result"] == "It was quick."
    assert world.wait_note(send(world, pane, "next"), status="done")["result"] == "ok"
