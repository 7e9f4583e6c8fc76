"""Auto approval with the real Claude Code, which is also the default verifier."""

import json

from harness.mock_claude import text_of
from harness.waiting import wait_for
from harness.world import MADE_UP_KEY

SAFE = '{"needsPermission": false, "reason": "Harmless."}'
VERIFIER = f"""
cat >>~/judged
case "$TERMINAL_OUTPUT" in
*risky*) echo '{{"needsPermission": true, "reason": "Too risky."}}' ;;
*vague*) echo Probably fine ;;
*broken*) echo '{SAFE}'; echo no model >&2; exit 3 ;;
*slow*|*late*|*typed*) sleep 60; echo '{SAFE}' ;;
*) echo thinking >&2; echo '{SAFE}' ;;
esac
"""


def test_only_a_clear_and_timely_verdict_approves(world):
    def change(key, value):
        world.api("/api/settings", {"key": key, "value": value}, "PATCH")

    def decisions():
        return [each for each in world.api("/api/log") if each["kind"].startswith("auto_")]

    def decision(name):
        (found,) = wait_for(lambda: [each for each in decisions() if name in each["summary"]], claude.screen)
        return found["kind"], found["message"]

    def asked(words):
        return wait_for(
            lambda: (found := claude.session()["request"]) and words in found["tool"] + found["subject"] and found,
            claude.screen,
        )

    def answer(words, allow=False, **more):
        world.api(f"/api/sessions/{claude.session_id}/requests/{asked(words)['id']}", {"allow": allow, **more})

    def reply(body):
        if "needsPermission" not in text_of(body.get("system", "")):
            return scripted(body)
        verified.append(body)
        return 200, [], {"type": "text", "text": f"```json\n{SAFE}\n```"}

    verified, scripted = [], world.model.reply
    world.model.reply = reply
    # The login is in the user's settings, beside a hook and a memory that the verifier must leave alone.
    login = {"ANTHROPIC_API_KEY": MADE_UP_KEY, "ANTHROPIC_BASE_URL": world.model.url}
    hook = {"SessionStart": [{"hooks": [{"type": "command", "command": "echo >>~/started"}]}]}
    world.claude_settings.parent.mkdir()
    world.claude_settings.write_text(json.dumps({"env": login, "hooks": hook}))
    (world.home / ".claude/CLAUDE.md").write_text("Private words.")
    (project := world.home / "project").mkdir()
    (project / ".ccmanager.json").write_text('{"autoApproval": {"enabled": true}}')
    (project / ".thenq.toml").write_text("auto_approve = true")
    (world.home / "secret").write_text("Private words.")
    world.install_hooks()
    world.serve()
    claude = world.claude()
    names = ["off", f"default # @{world.home}/secret x", "risky", "vague", "broken", "slow", "late", "typed", "safe"]
    steps = [f"[[bash touch {name}]]" for name in names]
    # A question stands where the verifier is changed.
    steps.insert(2, "[[ask]]")
    claude.prompt(" ".join(["go", *steps, "[[tool EnterPlanMode]]", "[[tool ExitPlanMode]]"]))

    answer("touch off")
    asked("touch default")
    assert decisions() == []
    change("auto_approve", True)
    assert decision("default") == ("auto_approved", "Approved by the verifier. Harmless.")
    (body,) = verified
    assert "haiku" in body["model"]
    assert not body.get("tools")
    assert "touch default" in json.dumps(body["messages"])
    assert "Private words" not in json.dumps(body)
    assert (world.home / "started").read_text() == "\n"

    asked("AskUserQuestion")
    change("auto_approve_command", VERIFIER)
    answer("AskUserQuestion", allow=True, picks=["Red"])
    for name, words in {"risky": "Too risky", "vague": "unclear", "broken": "no model", "slow": "after 0.3 s"}.items():
        kind, message = decision(name)
        assert (kind, words in message) == ("auto_left", True), message
        change("auto_approve_timeout", 0.3 if name == "broken" else 60)
        answer(name)
    wait_for(lambda: "touch late" in (world.home / "judged").read_text())
    answer("late")
    assert decision("late")[0] == "auto_stale"
    wait_for(lambda: "touch typed" in (world.home / "judged").read_text())
    claude.answer("1")
    assert decision("typed")[0] == "auto_stale"
    assert decision("safe")[0] == "auto_approved"
    answer("ExitPlanMode")
    claude.wait_state("idle")
    assert {path.name for path in project.glob("[!.]*")} == {"default", "typed", "safe"}
    assert len(decisions()) == 8
    assert len(world.state()["sessions"]) == 1
    assert "How to use and configure thenq" in json.dumps(world.model.bodies)
