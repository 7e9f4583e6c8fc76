"""A session that stays unknown, and a note that did not arrive whole, say so."""

from playwright.sync_api import expect

from harness.waiting import wait_for


def test_it_is_in_needs_you_until_it_can_be_served(served, window):
    pane, page = served.stand_in(size=(80, 8)), window.page
    pane.wait_state("idle")
    note = served.api("/api/notes", {"text": "two\nlines", "session": pane.session_id, "send": True})["id"]
    [row] = wait_for(lambda: served.api("/api/waiting"), "Needs you")
    assert (row["need"]["kind"], row["need"]["group"]) == ("unknown", 1)
    assert "Make the pane larger, or zoom it." in served.thenq("waiting").stdout

    page.keyboard.press("Control+i")
    card = page.locator(".need")
    expect(card).to_contain_text("thenq cannot give Claude Code a note")
    expect(card).to_contain_text("Make the pane larger, or zoom it.")
    expect(card.get_by_role("button", name="Mark as seen")).to_have_count(0)
    pane.resize(80, 24)
    served.wait_note(note, status="done")
    expect(card).not_to_contain_text("cannot give")


def test_the_card_names_the_part_that_did_not_arrive(served, window, agent):
    window.allow_errors("status of 40")
    (kept := served.home / "kept.png").touch()
    gone = served.data / "images/gone.png"
    for image, status in ((kept, "done"), (gone, "cut_short")):
        body = {"text": f"Match this\n{image}\nexactly", "session": agent.session_id, "send": True}
        served.wait_note(served.api("/api/notes", body)["id"], status=status)
    expect(window.page.get_by_role("region", name="This part did not reach the agent:")).to_have_text(str(gone))
