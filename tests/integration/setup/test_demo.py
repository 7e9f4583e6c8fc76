import json
import re
import signal
import subprocess
import urllib.request
from pathlib import Path

import psutil

from harness.waiting import wait_for
from harness.world import THENQ, is_alive


def test_the_demo_delivers_notes_and_runs_a_plan_on_its_own_data_and_leaves_nothing(world):
    elsewhere = {"CLAUDE_CONFIG_DIR": str(world.home / "claude"), "XDG_DATA_HOME": str(world.home / "data")}
    demo = world.spawn([*THENQ, "demo"], stdout=subprocess.PIPE, text=True, env=world.env | elsewhere)
    said = "".join(demo.stdout.readline() for _ in range(5))
    assert "scripted" in said
    url, socket = re.search(r"http://\S+", said)[0], Path(re.search(r"-S (\S+)", said)[1])

    def get(path):
        with urllib.request.urlopen(url.replace("/?", f"/api/{path}?")) as response:
            return json.load(response)

    def states():
        state = get("state")
        holds = {note["hold"] for note in state["notes"]}
        return {"question", "dialog"} <= holds and {each["label"]: each["hooked"] for each in state["sessions"]}

    expected = {f"{name} (scripted)": True for name in ("api", "billing", "web", "agent-1", "agent-2")}
    wait_for(lambda: states() == expected, states)
    first, *_, last = wait_for(lambda: (items := get("plans")[0]["items"])[0]["state"] == "landed" and items)
    assert (first["verified"], last["after"]) == (True, [1, 2, 3])
    agents = [each["pid"] for each in get("state")["sessions"]]
    started = [*agents, *(each.pid for each in psutil.Process(demo.pid).children(recursive=True))]
    assert len(agents) == 5
    assert Path(f"/proc/{demo.pid}/cwd").resolve() == world.home
    demo.send_signal(signal.SIGINT)
    assert demo.wait(30) == 0
    wait_for(lambda: not any(map(is_alive, started)), "all that the demo has started to end")
    assert not socket.parent.parent.exists()
    assert [path.name for path in world.home.iterdir()] == ["run"]
