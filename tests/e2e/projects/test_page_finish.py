"""The Finish dialog, with real git and a scripted agent."""

from playwright.sync_api import expect

from harness import browser
from harness.finishing import configure, sh, shop, with_remote


def states(dialog):
    return dialog.get_by_role("list", name="Steps").get_by_role("img")


def expect_states(dialog, *names):
    for index, name in enumerate(names):
        expect(states(dialog).nth(index)).to_have_accessible_name(name)


def test_by_keyboard_from_a_session_through_a_failure(chromium, world):
    main, tree = shop(world)
    gate = "until test -e ~/gate; do sleep 0.05; done"
    configure(world, main, verify=f"{gate}; echo '<b>2 failed</b>'; test -f test_vat.py")
    world.install_hooks()
    world.serve()
    pane = world.stand_in("api", project=tree.name)
    pane.wait_state("idle")
    with browser.Window(chromium, world) as window:
        window.allow_errors("status of 4")
        page, dialog = window.page, window.page.get_by_role("dialog")
        window.show(pane)
        expect(page.get_by_role("main").get_by_text("fix", exact=True)).to_be_visible()
        window.pick("Finish this worktree")
        expect(dialog.get_by_label("Message")).to_be_focused()
        expect(dialog).to_contain_text("totals.py, vat.py")
        assert window.accessibility_faults() == []
        window.press("ControlOrMeta+a")
        page.keyboard.type("Add VAT\n")
        expect_states(dialog, "Done", "Running", "Not begun")

        # It outlives its dialog, and the page.
        page.reload()
        window.show(pane)
        page.locator("#session-menu").click()
        page.get_by_role("menuitem", name="Finish this worktree…").click()
        expect_states(dialog, "Done", "Running", "Not begun")
        (world.home / "gate").touch()
        expect(dialog.get_by_role("log")).to_contain_text("<b>2 failed</b>")
        expect_states(dialog, "Done", "Failed", "Not begun")
        expect(dialog.get_by_label("How")).to_be_focused()
        assert window.accessibility_faults() == []

        sh(world, tree, "touch test_vat.py; git add .; git commit -qm Test")
        window.press("Enter")
        expect(dialog).to_have_accessible_name("Finished “fix”")
        expect_states(dialog, "Skipped", "Done", "Done", "Done", "Done")
        window.press("Enter")
        expect(dialog).to_be_hidden()
        expect(window.tab("api")).to_have_count(0)
    assert sh(world, main, "git log -2 --format=%s") == "Test\nAdd VAT" and not tree.exists()


def test_a_pull_request_from_the_worktrees_row_after_trusting(chromium, world):
    main, tree = shop(world)
    with_remote(world, main)
    (main / ".thenq.toml").write_text("verify = 'test -f vat.py'")
    world.thenq("project", "add", main)
    world.serve()
    with browser.Window(chromium, world) as window:
        window.allow_errors("status of 4")
        page, dialog = window.page, window.page.get_by_role("dialog")
        window.press("Control+Shift+O")
        page.get_by_role("list", name="Projects").get_by_text("shop", exact=True).click()
        window.button("Finish “fix”").click()
        dialog.get_by_label("How").select_option(label="Open a pull request")
        expect(dialog).to_contain_text("Push fix to origin")
        dialog.get_by_role("button", name="Finish").click()
        expect(dialog.get_by_role("alert")).to_contain_text("not trusted yet")
        dialog.get_by_role("button", name="Trust these").click()
        expect(dialog).to_contain_text("Run test -f vat.py on")
        window.press("Enter")
        expect(dialog.get_by_role("link")).to_have_attribute("href", "https://example.com/pull/7")
        expect(dialog).to_have_accessible_name("Finished “fix”")
        window.press("Enter")
        expect(page.get_by_role("list", name="Worktrees").get_by_role("listitem")).to_have_count(1)
    assert not tree.exists() and not (main / "vat.py").exists()
