"""A plan that is run from the command line, and what it leaves in git."""

import json
from pathlib import Path

from harness.projects import git, repository
from harness.waiting import wait_for
from harness.world import THENQ


def use_stand_ins(world, *script, settings=""):
    """`script` is for the prompts that thenq words itself, such as that of a conflict."""
    world.own_server("default")
    command, *arguments = [*THENQ, "stand-in", "scripted", *script]
    world.config.parent.mkdir(parents=True, exist_ok=True)
    world.config.write_text(
        f'{settings}\ndefault_preset = "scripted"\n[presets.scripted]\ncommand = {json.dumps(command)}\n'
        f'args = {json.dumps(arguments)}\nagent = "claude"\n'
    )
    world.install_hooks()


class PlanRun:
    def __init__(self, world, text, root=None):
        self.world, self.root, self.branch = world, root or repository(world, "shop"), "plan/PLAN"
        self.file = self.root / "PLAN.md"
        self.file.write_text(text)

    def start(self, *options):
        done = self.world.thenq("plan", "run", "PLAN.md", *options, cwd=self.root)
        self.id, self.warnings = done.stdout.strip(), done.stderr
        return self

    def view(self):
        return self.world.api(f"/api/plans/{self.id}")

    def item(self, n):
        return self.view()["items"][n - 1]

    def wait(self, *states, timeout=60):
        """Until the items stand like this, in the file's order."""
        return wait_for(
            lambda: (view := self.view()) and tuple(item["state"] for item in view["items"]) == states and view,
            lambda: f"{states} in\n{self.world.thenq('plan', 'show', self.id).stdout}{self.world.thenq('log').stdout}",
            timeout,
        )

    def session(self, session_id):
        return next(each for each in self.world.json("sessions") if each["id"] == session_id)

    def worktree(self, index=0):
        return Path(self.view()["agents"][index]["worktree"])

    def git(self, *arguments):
        return git(self.world, self.root, *arguments)

    def landed(self, name):
        return self.git("show", f"{self.branch}:{name}")

    def files(self):
        return set(self.git("ls-tree", "-r", "--name-only", self.branch).split())

    def subjects(self):
        return self.git("log", "--reverse", "--format=%s", f"main..{self.branch}").splitlines()

    def own_sends(self, note_id):
        return sum(not attempt["retry"] for attempt in self.world.json("get", note_id)["attempts"])
