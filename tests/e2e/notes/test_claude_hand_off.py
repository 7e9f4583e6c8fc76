"""The manual's example: one Claude Code hands work to another, and waits for it."""

import re
from pathlib import Path

MANUAL = Path(__file__).parents[3] / "docs/guide/scripts.md"


def test_an_agent_hands_work_over_and_gets_the_result(served):
    example = re.search(r"## Hand work.*?```sh\n(.*?)```", MANUAL.read_text(), re.S)[1]
    edited = served.thenq("add", "The user's idea").stdout.strip()
    (script := served.home / "example.sh").write_text(f"{example}thenq add An idea\nthenq edit {edited} Reworded\n")
    asking = served.claude("--allowedTools", "Bash", project="api")
    working = served.claude(project="web")
    working.wait_state("idle")
    own = asking.add(f"[[bash sh {script} >{served.home}/printed 2>&1]]")
    served.thenq("send", own)
    served.thenq("wait", own, "--timeout", 60)

    [handed] = [note for note in served.json("history") if note["id"] != own]
    assert (handed["session"], handed["author"]) == (working.session_id, asking.session_id)
    assert f"done: {handed['id']}\nok\n" in (served.home / "printed").read_text()
    assert working.prompts() == [handed["text"]]
    assert [note["author"] for note in served.json("list", "ideabox")] == [asking.session_id] * 2
    assert served.note(own)["author"] is None
