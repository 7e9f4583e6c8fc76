"""A second machine: added in the window, in reach, and then out of reach."""

from playwright.sync_api import expect

from harness.projects import repository


def remotes(world, window, look):
    page, box = window.page, world.box
    window.allow_errors("status of [45]")
    box.install_hooks()
    box.serve()
    repository(box, "dev/api")
    world.stand_in("guide", project="dev/web")
    asks = box.stand_in("migration", "[[say The migration is ready. Should I drop the old table?]]", project="dev/api")
    works = box.stand_in("load test", "[[slow 600 Bash]]", project="dev/infra")
    for pane in (asks, works):
        pane.wait_state("idle")
        pane.prompt("Go")
    for text, session in [("Add an index on invoices.customer", asks.session_id), ("Try a smaller instance", None)]:
        box.api("/api/notes", {"text": text, "session": session})

    window.pick("Machines")
    look("machines-none", "text=No other machines yet")
    window.button("Add a machine").click()
    page.get_by_label("SSH target").fill(box.target)
    page.get_by_label("thenq's path").fill("/nowhere/thenq")
    window.press("Enter")
    look("machine-refused", "dialog [role=alert]")
    page.get_by_label("thenq's path").fill("")
    window.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    window.tab("devbox:migration").click()
    look("remote-session", "text=Should I drop")
    window.press("Control+o")
    look("remote-launch", "#launch-machine")
    window.press("Escape")

    page.get_by_role("textbox", name="Reply to devbox:migration").fill("Keep it for one more release")
    box.cut()
    expect(page.get_by_text("New notes are kept here")).to_be_visible()
    window.add("Update the changelog")
    look("remote-away", "text=Try now")
    window.press("Control+i")
    look("remote-away-needs", ".need")
    window.pick("Machines")
    look("machines-away", "text=1 note kept here")
