import json
import re
import signal
import subprocess
import urllib.request
from pathlib import Path

from harness.waiting import wait_for
from harness.world import THENQ


def test_the_demo_delivers_notes_on_its_own_data_and_leaves_nothing(world):
    elsewhere = {"CLAUDE_CONFIG_DIR": str(world.home / "claude"), "XDG_DATA_HOME": str(world.home / "data")}
    demo = world.spawn([*THENQ, "demo"], stdout=subprocess.PIPE, text=True, env=world.env | elsewhere)
    said = "".join(demo.stdout.readline() for _ in range(4))
    assert "scripted" in said
    url, socket = re.search(r"http://\S+", said)[0], Path(re.search(r"-S (\S+)", said)[1])

    def states():
        with urllib.request.urlopen(url.replace("/?", "/api/state?")) as response:
            state = json.load(response)
        holds = {note["hold"] for note in state["notes"]}
        return {"question", "dialog"} <= holds and {each["label"]: each["hooked"] for each in state["sessions"]}

    assert wait_for(states) == {"api (scripted)": True, "billing (scripted)": True, "web (scripted)": True}
    assert Path(f"/proc/{demo.pid}/cwd").resolve() == world.home
    demo.send_signal(signal.SIGINT)
    assert demo.wait(30) == 0
    assert not socket.parent.exists()
    assert [path.name for path in world.home.iterdir()] == ["run"]
