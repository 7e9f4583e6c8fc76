import subprocess

from harness.clis import Cli
from harness.waiting import wait_for

ADVERT = "any other key to close"


class Driver(Cli):
    refuse_keys = ("n",)

    def configure(self, cwd):
        provider = ["--provider", "openai-compatible", "--apikey", "made-up", "--modelid", "mock-model"]
        command = ["cline", "auth", *provider, "--baseurl", f"{self.world.models.url}/v1"]
        subprocess.run(command, env=self.world.env, cwd=cwd, input=b"", capture_output=True, check=True)

    def command(self):
        return "cline --auto-approve false"

    def wait_ready(self, pane):
        wait_for(lambda: ADVERT in pane.screen(), pane.screen, timeout=120)
        pane.keys("Escape")
        pane.wait_screen("❯ What can I do for you")
