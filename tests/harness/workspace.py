"""The workspace of the session that a `browser.Window` shows."""

from playwright.sync_api import expect

VIEWS = {
    "queue": "Queue",
    "agent": "Agent's terminal",
    "shell": "Shell",
    "code": "Code",
    "diff": "Diff",
    "todo": "TODO.md",
    "global": "Global TODO.md",
}


class Workspace:
    """Opens it if it is closed. At first it has two panes, the agent's terminal and the queue, which is in use."""

    def __init__(self, window, panes=None):
        self.window, self.page = window, window.page
        self.panes = self.page.locator(".pane")
        self.in_use = self.page.locator(".pane[data-in-use=true]")
        toggle = window.button("Workspace")
        if toggle.get_attribute("aria-pressed") != "true":
            toggle.click()
        expect(self.in_use).to_be_visible()
        if panes:
            self.split(panes)

    def split(self, count):
        self.window.button(("One pane", "Two panes", "Three panes")[count - 1]).click()
        expect(self.panes).to_have_count(count)

    def pane(self, view):
        return self.page.locator(f".pane[data-view={view}]")

    def views(self):
        return self.panes.evaluate_all("(panes) => panes.map((pane) => pane.dataset.view)")

    def show(self, view, index=None):
        """In the pane at `index`, or the one in use. Returns the pane, whose view gets the focus once it is ready."""
        pane = self.in_use if index is None else self.panes.nth(index)
        pane.locator(".pane-bar [aria-haspopup]").click()
        self.page.get_by_role("menuitemradio", name=VIEWS[view], exact=True).click()
        expect(self.in_use).to_have_attribute("data-view", view)
        return self.panes.nth(self.panes.evaluate_all("(all) => all.findIndex((p) => p.dataset.inUse === 'true')"))

    def open_file(self, path):
        """Through the picker, in the pane in use, which it returns."""
        self.window.press("Control+Shift+O")
        expect(self.page.get_by_role("dialog").get_by_role("combobox")).to_be_focused()
        self.page.keyboard.type(path)
        self.page.get_by_role("option").filter(
            has=self.page.get_by_text(path.rpartition("/")[2], exact=True)
        ).first.click()
        expect(self.in_use.locator(".pane-title")).to_have_text(path)
        return self.in_use
