"""A remote's row in `thenq doctor` and on the checks page."""

import json

from harness.remote import Box


def row(world):
    (found,) = (each for each in json.loads(world.thenq("doctor", "--json").stdout) if each["name"] == "remote")
    return found


def test_the_row_says_whether_it_is_in_reach_and_what_to_run(world):
    with Box(world) as box:
        world.serve()
        box.add()
        unhooked = row(world)
        assert unhooked["status"] == "warning" and "On box, run `thenq install-hooks`" in unhooked["detail"]

        box.cut()
        box.wait_machine(state="offline")
        assert row(world)["detail"].startswith("box is out of reach. ")
        box.install_hooks()
        box.mend()
        world.api("/api/remotes/box/connect", {})
        box.wait_machine(state="online", hooked=True)

        # No machine is asked, so one that has fallen silent still counts as in reach.
        box.freeze()
        (shown,) = (each for each in world.api("/api/checklist")["others"] if each["name"] == "remote")
        assert shown["status"] == "ok" and shown["detail"].startswith("box is in reach, and runs thenq ")

        world.thenq("quit")
        assert row(world).items() >= {"status": "warning", "fix": "thenq start"}.items()
        world.thenq("uninstall", "--purge", "--yes")
        assert not world.data.exists() and box.json("sessions") == []
