"""The real Claude Code moves into a worktree of its own making, and back."""

import json

from harness.projects import repository
from harness.waiting import wait_for


def test_checks_files_and_branch_follow_and_auto_stays_on(served):
    root = repository(served, "shop")
    tree = root / ".claude/worktrees/vat"
    pane = served.claude("--allowedTools", "Bash,EnterWorktree,ExitWorktree", project="shop")
    tab = pane.wait_state("idle")["id"]
    served.thenq("config", "set", "max_auto_advance", "9")
    served.thenq("auto", tab, "on")

    def session():
        return next(each for each in served.state()["sessions"] if each["id"] == tab)

    def run(text, *options):
        return served.wait_note(served.thenq("add", "--target", "shop", *options, text).stdout.strip(), status="done")

    entered = run(f"[[tool EnterWorktree {json.dumps({'name': 'vat'})} ]] [[bash touch vat.py]] [[say In.]]")
    assert (session()["cwd"], entered["result"]) == (str(tree), "In.")
    wait_for(lambda: (session()["chips"] or {}).get("branch") == "worktree-vat", session)
    files = wait_for(lambda: served.note(entered["id"])["files"], lambda: served.note(entered["id"]))
    assert [each["path"] for each in files] == ["vat.py"]

    assert run("[[say Checked.]]", "--check", "test -f vat.py")["result"] == "Checked."
    run(f"[[tool ExitWorktree {json.dumps({'action': 'keep'})} ]]")
    wait_for(lambda: session()["chips"]["branch"] == "main", session)
    run("last", "--check", "test ! -f vat.py")
    assert session()["cwd"] == str(root) and len(served.state()["sessions"]) == 1
