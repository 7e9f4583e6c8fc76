"""Photograph the page on the real backend, with scripted agents.

sh tests/isolate.sh python tests/screenshots.py            writes the pictures in docs/images
sh tests/isolate.sh python tests/screenshots.py FOLDER     writes each page with 0, 5 and 30 sessions, to look over
"""

import json
import os
import shlex
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from playwright.sync_api import expect

from harness import browser, review_scene
from harness.projects import commit, repository, use_stand_in_preset
from harness.review import take_turn, wait_verification
from harness.waiting import wait_for
from harness.workspace import Workspace
from harness.world import THENQ, World

IMAGES = Path(__file__).resolve().parent.parent / "docs/images"
PAGES = ("Settings", "Decision log", "Connections", "invoice", "Keyboard shortcuts")
ODD_NAMES = ("a very long session name that goes on well past the edge of the list", "إصلاح صفحة الدفع", "תיקון באגים")
SIZES = {"usual": (860, 660), "narrow": (420, 620), "wide": (1200, 760), "tall": (1000, 2100), "panes": (1440, 620)}
SIZES |= {"review": (1280, 820), "board": (1000, 790)}
QUESTION = "Should I drop the old invoices table, or keep it for one more release?"
TOTALS = """def total(lines, tax):
    net = {sum}
    net *= 1 + tax
    return {rounding}
"""
PLAN = """# Invoices, second round

## Groundwork

- [ ] Add the invoices table and its migration
  [[write migration.sql create table invoices]]
- [ ] Round each line before the sum
  [[write totals.py total = 2]]

## Features

- [ ] Export invoices as CSV
  [[write broken 1]]
- [ ] Email a receipt after each charge
  [[slow 600]]
- [ ] Retry a failed charge once
  [[slow 600]]
- [ ] Show refunds on the invoice page
  [[write slow 1]]
- [ ] Add a test with two currencies

## Finish

- [ ] Document the export
- [ ] Update the changelog
"""
CHECK = """[ ! -e broken ] || { echo 'FAILED test_export.py::test_empty'; exit 1; }
[ ! -e slow ] || sleep 600
"""


def park(world, pane, *texts, send=False):
    session = pane and pane.session_id
    return [world.api("/api/notes", {"text": text, "session": session, "send": send})["id"] for text in texts]


def set_scene(world):
    """Returns the agent that the README shows."""
    billing = world.stand_in(
        "billing",
        "[[say The totals now round per line. All 48 tests pass.]]",
        f"[[say The migration is ready. {QUESTION}]]",
        project="dev/billing",
    )
    web = world.stand_in("web", "[[slow 600 Bash]]", project="dev/web")
    infra = world.stand_in("infra", "[[bash terraform apply]]", project="dev/infra")
    docs = world.stand_in("docs", "[[say The guide now covers refunds, and every link works.]]", project="dev/docs")
    spike = world.stand_in("search spike", project="dev/search")

    [first] = park(world, billing, "Fix the rounding of invoice totals", send=True)
    world.wait_note(first, status="done")
    billing.prompt("Move invoices to the new schema")
    billing.wait_state("asking")
    starred, *_ = park(
        world,
        billing,
        "Retry a failed charge once before emailing the customer",
        "Add a test for refunds in a second currency",
        "Update the changelog and open a pull request",
    )
    world.api(f"/api/notes/{starred}", {"starred": True}, method="PATCH")
    world.api(f"/api/sessions/{billing.session_id}/auto", {"on": True})

    [running] = park(world, web, "Make the checkout form work with a keyboard alone", send=True)
    world.wait_note(running, status="running")
    park(world, web, "Then check the contrast of the error messages", send=True)
    docs.prompt("Bring the guide up to date")
    infra.prompt("Roll out the new queue workers")
    infra.wait_state("waiting")
    park(world, infra, "Alert when the queue is over five minutes behind")
    park(world, spike, "Compare trigram search with the current index")
    spike.prompt("exit")
    park(world, None, "A weekly digest of failed payments", "Try the new bundler on the admin pages")
    return billing


def crowd(world, window, folder):
    """Every kind of card, long and right-to-left text, 30 sessions and 500 notes."""
    options = [{"label": "Postgres", "description": "Already runs in production"}, {"label": "SQLite"}]
    questions = [{"question": "Which store should the cache use?", "options": options}]
    questions.append({"question": "Which checks?", "options": [{"label": "Lint"}], "multiSelect": True})
    edit = {"file_path": "src/pay.py", "old_string": "a = 1\nb = 2", "new_string": "a = 1\n" + "b = 3\n" * 30}
    report = "## Done\n\n" + "- Moved `one` more table, with its indexes\n" * 12
    scripts = {
        ODD_NAMES[0]: f"[[say {report}\n{QUESTION}]]",
        ODD_NAMES[1]: "[[say أصلحت صفحة الدفع. هل تريد أن أحذف الجدول القديم?]]",
        ODD_NAMES[2]: "[[say " + "כל הבדיקות עברו. " * 40 + "]]",
        "choice": f"[[tool AskUserQuestion {json.dumps({'questions': questions})} ]]",
        "edit": f"[[tool Edit {json.dumps(edit)} ]]",
        "limit": "[[http 429]]",
    }
    panes = [world.stand_in(name, script, project=f"more/{name[:9]}") for name, script in scripts.items()]
    for pane in panes:
        pane.wait_state("idle")
        pane.prompt("Go on")
    for number in range(14):
        status = ("running tests", "working", "error in lint")[(number == 7) + (number % 2)]
        world.thenq("report", f"ci/job-{number}", status)
    park(world, panes[0], *(f"Note {number} " + "with many words " * (number % 30) for number in range(500)))
    expect(window.page.get_by_role("tab")).to_have_count(31)
    for name, pane in {"long": panes[0], "choice": panes[3], "edit": panes[4]}.items():
        window.show(pane)
        survey(window, folder, name)
    window.tab("ci/job-7").click()
    survey(window, folder, "report")
    window.press("ControlOrMeta+i")
    survey(window, folder, "needs-crowded")
    photograph(window, Path(folder) / "needs-all.png", "tall")


def unattended(world, window, folder):
    """Each condition, results and a limit."""
    closing = "The export **streams** now.\n\n- Memory stays flat\n- `make test` passes\n\nLet me know if you want CSV."
    pane = world.stand_in("exports", f"[[slow 1]] [[say {closing}]]", "[[http 429 resets in 2h]]")
    subprocess.run(["git", "init", "-q", pane.cwd], check=True, env=world.env)
    pane.wait_state("idle")
    window.show(pane)

    def add(text, send=False, **conditions):
        note = {"text": text, "session": pane.session_id, "send": send, "conditions": conditions}
        return world.api("/api/notes", note)["id"]

    first = add("Stream the export", send=True)
    world.wait_note(first, status="running")
    for name in ("export.py", "test_export.py"):
        (pane.cwd / name).touch()
    world.wait_note(first, status="done")
    add("Tag the release", send=True, check="seq 9; echo 'FAILED test_export.py::test_empty'; false")
    dropped = add("Try Parquet")
    add("Compare the two formats", after=dropped)
    world.api(f"/api/notes/{dropped}/delete", {})
    add("Rewrite the importer", parked=True)
    add("Review the day's changes", at="+3h", fresh=True)
    expect(window.button("Run again")).to_be_visible()
    survey(window, folder, "waiting")
    window.box.fill("Update the guide")
    window.press("Control+e", "Tab")
    window.page.keyboard.type("+2h")
    expect(window.page.locator("#condition-at-help")).to_contain_text("Goes on")
    survey(window, folder, "conditions")
    window.press("Enter")
    world.wait_note(add("Add a progress bar", send=True), status="cut_short")
    world.api("/api/pause", {"on": True})
    expect(window.button("Resume")).to_be_visible()
    survey(window, folder, "limit")
    world.api("/api/pause", {"on": False})
    window.press("Control+u")
    expect(window.page.get_by_text("test_export.py")).to_be_visible()
    survey(window, folder, "results")


def projects(world, window, folder):
    """Starting a session, a project with its worktrees, and the offer to restore."""
    page = window.page
    window.allow_errors("status of 4")
    shop, *_ = (repository(world, f"code/{name}") for name in ("shop", "blog", "mobile app"))
    (shop / ".thenq.toml").write_text('post_creation = "npm ci && cp ../shop/.env ."')
    world.api("/api/projects", {"path": "~/code", "root": True})
    world.api("/api/projects", {"path": str(shop)})
    tree = Path(world.api("/api/worktrees", {"path": str(shop), "branch": "fix/rounding"})["path"])
    commit(world, tree, "totals.py", "total = 2\nrounded = 2\n")
    commit(world, shop, "totals.py", "total = 3\n")
    (tree / "draft.txt").touch()

    def look(name, ready):
        expect(page.locator(ready).first).to_be_visible()
        survey(window, folder, name)

    window.press("Control+1", "Control+o")
    look("new", "dialog .trust")
    window.press("ArrowDown")
    look("new-list", "[role=option]")
    page.get_by_label("Branch", exact=True).fill("gift-cards")
    page.get_by_label("First note").fill("Add gift cards to the checkout")
    look("new-branch", "text=Its worktree will be")
    window.press("Escape", "Control+Shift+O")
    look("projects", ".place-open")
    page.keyboard.type("shop\n")
    look("project", "text=1 ahead")
    window.button("Merge “fix/rounding”").click()
    window.press("Enter")
    look("conflict", "dialog [role=alert]")
    window.press("Escape")
    window.button("Remove “fix/rounding”").click()
    window.button("Remove").click()
    look("remove", "dialog .lines")
    window.press("Escape", "Control+,")
    page.locator(".setting-table").last.scroll_into_view_if_needed()
    look("tables", ".setting-table")
    window.press("F1")
    look("keys", ".help")
    window.press("Control+o", "Enter")
    look("started", ".state-pill")
    window.add("Then the receipts")
    wait_for(lambda: world.state()["sessions"][-1]["unread"], "the first note's result")
    os.kill(world.state()["sessions"][-1]["pid"], signal.SIGKILL)
    look("restore", ".restore")
    window.button("Don't restore").click()


def workspace(world, window):
    """A draft beside the agent's last answer and its changes."""
    cart = repository(world, "dev/cart")
    commit(world, cart, "totals.py", TOTALS.format(sum="sum(line.price for line in lines)", rounding="round(net, 2)"))
    commit(world, cart, ".gitignore", "TODO.md\n")
    answers = (
        "totals.py rounds once, after the sum.",
        "Each line is now rounded before the sum.\n  All 48 tests pass.",
    )
    pane = world.stand_in("cart", *(f"[[say {answer}]]" for answer in answers), project="dev/cart")
    pane.wait_state("idle")
    window.show(pane)
    panes = Workspace(window, panes=3)
    panes.show("diff", 2)
    panes.show("todo", 1)
    window.button("Create TODO.md").click()
    for number, draft in enumerate(("Why is the total a cent off?", "Round each line instead.")):
        expect(panes.pane("todo").locator(".wait-line + .cm-activeLine")).to_have_text("")
        window.page.keyboard.type(draft)
        window.press("Control+Enter")
        expect(panes.pane("todo")).to_contain_text(f"Message {number}")
        expect(panes.pane("agent")).to_contain_text(answers[number][:20])
    (cart / "totals.py").write_text(TOTALS.format(sum="sum(cents(x) for x in lines)", rounding="net"))
    window.page.keyboard.type("Do the same for refunds, and add a test with two currencies.")
    window.press("Control+s")
    expect(panes.pane("diff")).to_contain_text("cents")
    expect(window.toast).to_have_count(0)


def commented_review(world, window):
    """The first of four unread results, with a comment."""
    window.press("Control+1")
    world.api("/api/results/read", {"session": "*"})
    scene = review_scene.come_back(world)
    expect(window.tab("refunds")).to_contain_text("Verify failed")
    window.press("Control+g")
    expect(window.page.get_by_role("textbox", name="This note's changes")).to_be_focused()
    window.page.get_by_text("time.sleep(30)").click()
    window.press("c")
    window.page.keyboard.type("This blocks the worker. Put the retry on the queue instead.\n")
    expect(window.button("Send 1 comment")).to_be_visible()
    return scene


def reviews(world, window, folder):
    """Each verdict, the decisions, and a diff of every kind of file."""
    page = window.page
    window.allow_errors("status of 4")

    def look(name, ready):
        expect(page.get_by_text(ready).first).to_be_visible()
        survey(window, folder, f"review-{name}")
        photograph(window, Path(folder) / f"review-{name}-usual.png")

    agent, root = commented_review(world, window)
    look("comment", "Send 1 comment")
    window.press("n")
    expect(window.button("Commit")).to_be_enabled()
    window.press("Alt+c")
    look("commit", "Commit this note")
    window.press("Escape", "Alt+u")
    look("undone", "Tell the agent")
    window.press("n", "n")
    look("failed", "Keep it and go on")
    window.press("n")
    look("end", "are left")
    window.press("Control+i")
    look("needs", "Keep it and go on")
    window.press("Control+u")
    look("results", "Review one by one")

    def everything():
        (deep := root / ("a rather long folder name/" * 6)).mkdir(parents=True)
        (deep / "long.js").write_text("const words = [" + '"one more word", ' * 40 + "];\n" + "more();\n" * 60)
        (root / "a logo.png").write_bytes(b"\x89PNG\0")
        (root / "a.txt").rename(root / "b.txt")
        (root / "test_charges.py").unlink()
        (root / ".env").write_text("KEY=1\n")

    note = agent.park("Tidy up. " + "And then some more. " * 30, send=True, conditions={"verify": "test -e fixed"})
    take_turn(agent, everything)
    agent.begin(agent.submitted())
    wait_verification(world, note, "retrying")
    window.tab("payments").click()
    window.add("Then the receipts")
    look("retry", "Retry 1 of 2")
    (root / "fixed").touch()
    agent.finish("## Done\n\n" + "- Moved `one` more file\n" * 12)
    page.get_by_role("button", name="Results").last.click()
    page.locator(".result-card").filter(has_text="Verify passed").filter(has_text="Tidy").get_by_text("Review").click()
    look("files", "Keep")
    window.press("Escape")


def plan_board(world, window, folder=None):
    """A plan with an item in each state. With a folder, also the way to it, and a plan of 200 items."""
    page = window.page

    def look(name, ready):
        expect(page.get_by_text(ready).first).to_be_visible()
        if folder:
            survey(window, folder, f"plan-{name}")

    root = repository(world, "dev/invoices")
    commit(world, root, "check.sh", CHECK)
    (root / "invoices.md").write_text(PLAN)
    window.pick("Plans")
    look("none", "No plans yet")
    window.button("Run a plan").click()
    page.get_by_label("Project", exact=True).fill(str(root))
    page.get_by_label("Plan", exact=True).select_option("invoices.md")
    page.get_by_label("Verify with").fill("sh check.sh")
    look("order", "side by side")
    window.button("Start 9 items").click()
    expect(page.get_by_role("list", name="Verifying")).to_contain_text("Show refunds")
    look("board", "Held by 3")
    if not folder:
        return
    window.press("Control+i")
    look("needs", "Open the board")
    window.pick("Run a plan")
    parts = (f"- [ ] Move module {n} " + "and its tests " * (n % 9) + "\n  [[slow 600]]\n" for n in range(1, 201))
    text = "".join(f"\n## Part {n // 40}\n\n" * (n % 40 == 0) + part for n, part in enumerate(parts))
    page.get_by_label("The plan's text").fill(text)
    page.get_by_role("button", name="warnings").click()
    page.get_by_text("Step 2").scroll_into_view_if_needed()
    look("long-order", "40 side by side")
    window.button("Start 200 items").click()
    look("long-board", "Show all")
    window.button("All plans").click()
    look("list", "Invoices, second round")


def photograph(window, path, size="usual", theme="light"):
    width, height = SIZES[size]
    window.page.set_viewport_size({"width": width, "height": height})
    window.page.emulate_media(color_scheme=theme)
    window.page.mouse.move(0, 0)
    expect(window.page.locator("[aria-disabled=true]").filter(has_not_text="Answer")).to_have_count(0)
    window.page.screenshot(path=path, animations="disabled")


def survey(window, folder, name):
    for size in ("narrow", "wide"):
        for theme in ("light", "dark"):
            photograph(window, Path(folder) / f"{name}-{size}-{theme}.png", size, theme)


def survey_everything(world, window, folder):
    survey(window, folder, "session")
    for words in PAGES:
        window.pick(words)
        expect(window.page.locator(".setting, .entry, .check-row, .help").first).to_be_visible()
        survey(window, folder, words.split()[0].lower())
        window.press("Escape")
    unattended(world, window, folder)
    projects(world, window, folder)
    reviews(world, window, folder)
    workspace(world, window)
    survey(window, folder, "workspace")
    window.button("Workspace").click()
    crowd(world, window, folder)
    window.press("ControlOrMeta+p")
    survey(window, folder, "picker")


def plans(folder=None):
    """In a world of its own, so that the side list has only the plan's agents."""
    with World() as world, browser.launch() as chromium:
        use_stand_in_preset(world)
        # Each is named after the number of its worktree.
        script = f'exec {shlex.join(THENQ)} stand-in "agent ${{PWD##*-}}"'
        preset = f'[presets.named]\ncommand = "sh"\nargs = {json.dumps(["-c", script])}\nagent = "claude"\n'
        world.config.write_text(f'default_preset = "named"\n{preset}')
        world.install_hooks()
        world.serve()
        with browser.Window(chromium, world, device_scale_factor=1 if folder else 2) as window:
            window.allow_errors("status of 4")
            plan_board(world, window, folder)
            if not folder:
                photograph(window, IMAGES / "plan.png", "board")


def main(folder=None):
    with World() as world, browser.launch() as chromium:
        use_stand_in_preset(world)
        world.serve()
        with browser.Window(chromium, world, device_scale_factor=1 if folder else 2) as window:
            if folder:
                expect(window.button("Install hooks").first).to_be_visible()
                survey(window, folder, "first-run")
                window.press("ControlOrMeta+i")
                survey(window, folder, "needs-empty")
            world.install_hooks()
            shown = set_scene(world)
            # A few minutes on, as when one comes back to the window.
            window.page.clock.set_fixed_time(datetime.now(UTC) + timedelta(minutes=4))
            window.page.reload()
            expect(window.tab("search spike")).to_contain_text("Closed")
            window.show(shown)
            window.page.get_by_role("button", name="History").click()
            expect(window.history).to_have_count(1)
            window.box.focus()
            if folder:
                survey_everything(world, window, folder)
            else:
                photograph(window, IMAGES / "window.png")
                window.press("ControlOrMeta+i")
                expect(window.button("Allow")).to_be_visible()
                photograph(window, IMAGES / "needs-you.png")
                window.page.set_viewport_size(dict(zip(("width", "height"), SIZES["panes"], strict=True)))
                workspace(world, window)
                photograph(window, IMAGES / "workspace.png", "panes")
                window.page.set_viewport_size(dict(zip(("width", "height"), SIZES["review"], strict=True)))
                commented_review(world, window)
                photograph(window, IMAGES / "review.png", "review")


if __name__ == "__main__":
    main(*sys.argv[1:])
    plans(*sys.argv[1:])
