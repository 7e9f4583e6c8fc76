"""The review in the page, driven by its keys."""

from playwright.sync_api import expect

from harness.review import puppet_in_checkout


def own_puppet(request, world):
    """For a fixture: a puppet in a checkout that is named after the test."""
    puppet = puppet_in_checkout(world, request.node.originalname.removeprefix("test_")[:30])
    yield puppet
    puppet.close()


class ReviewPage:
    def __init__(self, window):
        self.window, page = window, window.page
        self.diff = page.get_by_role("textbox", name="This note's changes")
        self.line = self.diff.locator(".cm-activeLine")
        self.comments = page.locator(".comment textarea")
        self.title, self.facts = page.locator(".review-note .note-text"), page.locator(".review-note > .facts")
        self.refusal = page.locator(".decisions").get_by_role("alert")
        self.entries = page.get_by_role("list", name="Results to review").locator(".tour-text")

    def open(self):
        self.window.press("Control+g")
        expect(self.diff).to_be_focused()
        return self

    def wait_idle(self, button):
        expect(self.window.button(button)).to_be_enabled()
        expect(self.window.page.locator(".decisions .progress")).to_have_count(0)

    def comment_on(self, line, words):
        lines = self.diff.locator(".cm-line").all_text_contents()
        self.window.press("Home", *["ArrowDown"] * lines.index(line), "c")
        self.window.page.keyboard.type(f"{words}\n")
        expect(self.diff).to_be_focused()
