"""The waiting list, the lights, and answers in place. By keyboard, but for the presses that must not count."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from harness.browser import BACKEND_AWAY
from harness.waiting import wait_for

FOCUS = "(on) => { document.hasFocus = () => on; dispatchEvent(new Event(on ? 'focus' : 'blur')) }"


@pytest.fixture
def start(served):
    """Starts an agent and its first turn."""

    def start(name, state, *script):
        pane = served.stand_in(name, *script)
        pane.wait_state("idle")
        pane.prompt("Go")
        wait_for(lambda: pane.session()["moved"] and pane.session()["state"] == state, f"{name} to be {state}")
        return pane

    return start


def tool(name, **arguments):
    return f"[[tool {name} {json.dumps(arguments)} ]]"


def press(window, name):
    button = window.button(name)
    window.tab_to(button)
    expect(button).to_have_attribute("aria-disabled", "false")
    window.press("Enter")


def next_decision(window):
    return window.page.expect_request(re.compile("/requests/"))


def test_ranking_lights_and_jumps(window, served, start):
    page = window.page
    rows = page.locator(".need h3")
    window.press("Control+i")
    expect(page.get_by_text("Nobody is waiting for you")).to_be_visible()

    done = start("done", "idle", "[[say All <b>green</b>.]]")
    start("capped", "limited", "[[http 429]]")
    start("asks", "asking", "[[say Shall I go on?]]")
    start("runs", "waiting", "[[bash make release]]")
    busy = start("busy", "busy", "[[slow 600 Bash]]")
    served.thenq("report", "ci/nightly", "error in lint")
    expect(rows).to_have_text(["asks", "runs", "capped", "ci/nightly", "done"])
    assert [each["label"] for each in served.api("/api/waiting")] == rows.all_inner_texts()
    expect(page).to_have_title("(2) thenq")
    expect(page.locator(".needs-entry")).to_have_accessible_name("Needs you 4 sessions need you")
    expect(page.locator(".last-words")).to_have_text("All <b>green</b>.")
    expect(window.tab("busy")).to_contain_text("Running Bash")
    expect(window.tab("busy")).not_to_contain_text(busy.session()["tty"])
    page.clock.set_fixed_time(datetime.now(UTC) + timedelta(minutes=4))
    expect(page.locator(".clock").first).to_have_text(re.compile(r"^4m \d+s$"))
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        assert window.accessibility_faults() == []

    # Playwright's pages always have the focus, so its loss is played.
    page.evaluate(FOCUS, False)
    title = page.get_by_role("heading", level=1)
    for label in ("asks", "runs", "capped", "ci/nightly", "done", "asks"):
        window.press("Control+j")
        expect(title).to_have_text(label)
    expect(page.get_by_role("textbox", name="Reply to asks")).to_be_focused()
    mark = window.show(done).get_by_role("img", name="Changed since you looked")
    expect(mark).to_be_visible()
    assert all(each["moved"] for each in served.api("/api/waiting"))
    page.evaluate(FOCUS, True)
    expect(mark).to_have_count(0)
    assert done.session()["need"] is None

    window.pick("nightly")
    expect(page.locator(".agent-card")).to_have_text("error in lint")
    expect(window.box).to_have_count(0)
    window.tab_to(window.button("Close tab"))
    window.press("Enter")
    expect(window.tab("ci/nightly")).to_have_count(0)


def test_a_reply_is_sent_or_kept(window, start):
    page = window.page
    first = "[[say See [docs](https://example.com) <img src=x>.\n\n|a|\n|-:|\n|1|\n\nShall I drop **it**?]]"
    pane = start(
        "talks", "asking", first, "[[say Which name do you want?]]", "[[say Done. Let me know if you want more.]]"
    )
    reply = page.get_by_role("textbox", name="Reply to talks")
    expect(window.tab("talks")).to_contain_text("Asked a question")
    window.press("Control+j")
    expect(reply).to_be_focused()
    expect(page.locator(".markdown strong")).to_have_text("it")
    expect(page.locator(".markdown a")).to_have_attribute("target", "_blank")
    expect(page.locator(".markdown")).to_contain_text("<img src=x>")
    page.keyboard.type("Yes, drop")
    window.press("Control+i")
    page.reload()
    expect(reply).to_have_value("Yes, drop")
    window.tab_to(reply)
    page.keyboard.type(" it")
    window.press("Enter")
    expect(page.locator(".markdown")).to_have_text("Which name do you want?")
    assert pane.prompts()[-1] == "Yes, drop it"
    expect(reply).to_have_value("")

    reply.fill("Call it ledger")
    press(window, "Not a question")
    expect(window.toast).to_contain_text("half-written answer")
    window.pick("talks")
    expect(window.box).to_have_value("Call it ledger")
    window.press("Control+Enter")
    expect(page.locator(".result .markdown").first).to_contain_text("Let me know if you want more.")


def test_a_press_counts_only_for_the_request_that_was_shown(window, start):
    page = window.page
    edit = tool("Edit", file_path="a.py", old_string="old", new_string="\n".join(map(str, range(99))))
    pane = start("asks leave", "waiting", f"[[bash echo one]][[bash echo \u202etwo]][[bash echo three]]{edit}")
    window.show(pane)
    allow, detail = window.button("Allow"), page.locator(".request-detail")
    decisions = []
    page.on("request", lambda request: "/requests/" in request.url and decisions.append(request.post_data_json))

    # The terminal answers first, while the mouse button is down and Allow has the focus.
    allow.hover()
    page.mouse.down()
    pane.keys("Enter")
    expect(detail).to_have_text("echo ‹U+202E›two")
    page.mouse.up()
    expect(allow).not_to_be_focused()
    expect(allow).to_have_attribute("aria-disabled", "false")

    # With the page's timers stopped, the next request stays brand new.
    page.evaluate(
        "() => { const real = setTimeout; window.late = []; window.real = real; "
        "window.setTimeout = (run, ms) => ms === 700 ? late.push(run) : real(run, ms) }"
    )
    pane.keys("Enter")
    expect(detail).to_have_text("echo three")
    allow.click(force=True)
    allow.press("Enter")
    page.mouse.down()
    page.evaluate("() => { window.setTimeout = real; late.forEach((run) => run()) }")
    expect(allow).to_have_attribute("aria-disabled", "false")
    page.mouse.up()
    press(window, "Allow")
    expect(detail.locator(".removed")).to_have_text("-old")
    assert decisions == [{"allow": True}]

    expect(allow).to_have_count(0)
    window.tab_to(window.button("Show all to allow"))
    window.press("Enter")
    expect(detail.locator(".added")).to_have_count(99)
    expect(allow).to_have_attribute("aria-disabled", "false")
    assert window.accessibility_faults() == []
    window.tab_to(page.get_by_role("textbox", name="If you deny"))
    page.keyboard.type("Too long")
    window.press("Enter")
    expect(window.toast).to_contain_text("Denied Edit in asks leave")
    assert decisions[1:] == [{"allow": False, "message": "Too long"}]
    expect(window.box).to_have_value("")


def test_choices_and_a_request_that_outlives_thenq(window, served, start):
    page = window.page
    questions = [
        {"question": text, "options": [{"label": label} for label in labels], "multiSelect": several}
        for text, labels, several in [("Store?", ["Files", "SQL"], False), ("Checks?", ["Lint", "Types"], True)]
    ]
    start("picks", "waiting", tool("AskUserQuestion", questions=questions) + tool("ExitPlanMode", plan="# Steps"))
    window.press("Control+i")
    window.tab_to(page.get_by_role("radio", name="Files"))
    window.press("ArrowDown", "Enter", "Tab", "Tab", "Space", "Tab", "Space", "Tab")
    page.keyboard.type("Docs")
    expect(window.button("Answer")).to_have_attribute("aria-disabled", "false")
    assert window.accessibility_faults() == []
    with next_decision(window) as sent:
        window.press("Enter")
    assert sent.value.post_data_json == {"allow": True, "picks": ["SQL", "Lint, Types, Docs"]}
    expect(page.locator(".request-detail h1")).to_have_text("Steps")

    window.allow_errors(BACKEND_AWAY)
    served.kill_backend()
    served.serve()
    expect(window.button("Answer in the terminal")).to_be_enabled()
    expect(window.button("Allow")).to_have_count(0)


def test_a_number_after_the_jump_picks_an_option_and_is_no_note(window, served, start):
    questions = [{"question": "Store?", "options": [{"label": "Files"}, {"label": "SQL"}]}]
    pane = start("picks", "waiting", tool("AskUserQuestion", questions=questions))
    expect(window.tab("picks")).to_contain_text("Asked a question")
    window.press("Control+j")
    expect(window.page.get_by_role("radio", name="Files")).to_be_focused()
    window.press("2", "Enter")
    pane.wait_screen("AskUserQuestion: allow SQL")
    assert served.state()["notes"] == []


def test_alt_d_denies_the_request_with_what_was_typed(window, start):
    pane = start("runs", "waiting", "[[bash make release]]")
    expect(window.tab("runs")).to_contain_text("Wants permission")
    window.press("Control+j")
    expect(window.page.locator(".agent-card").get_by_role("textbox")).to_be_focused()
    window.page.keyboard.type("Not on a Friday")
    expect(window.button("Deny")).to_have_attribute("aria-disabled", "false")
    with next_decision(window) as sent:
        window.press("Alt+d")
    assert sent.value.post_data_json == {"allow": False, "message": "Not on a Friday"}
    pane.wait_state("idle")
