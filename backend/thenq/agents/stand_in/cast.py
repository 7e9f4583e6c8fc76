"""The stand-ins of the demo, and what they do."""

import shlex
from pathlib import Path
from typing import NamedTuple

from thenq.agents.claude import Claude
from thenq.system import files
from thenq.system.process import launch


class Role(NamedTuple):
    folder: str
    first_prompt: str
    # The directives for each turn, round and round.
    script: list[str]
    notes: list[str]
    auto: bool = False


ROLES = [
    Role(
        "api",
        "Add retries to the upload endpoint",
        ["[[slow 12]][[say Finished. This answer is scripted: nothing was changed.]]"],
        ["Log each retry with its delay", "Add a test for the last failed retry", "Update the changelog"],
        auto=True,
    ),
    Role(
        "billing",
        "Move the invoices to the new schema",
        [
            "[[slow 3]][[say The invoices are copied, and the row counts match. Should I drop the old table?]]",
            "[[slow 5]][[say Done. This answer is scripted: nothing was changed.]]",
        ],
        ["Now update the billing tests"],
        auto=True,
    ),
    Role(
        "web",
        "Clean up the build output",
        ["[[slow 2]][[bash rm -rf dist]][[slow 3]][[say Cleaned. This answer is scripted: nothing was run.]]"],
        ["Make the header sticky on narrow screens"],
    ),
]

# A repository with a plan. The last item waits for the others, or its links would fail the check.
SITE = {
    "PLAN.md": """# A small site

The agents are scripted: each does what stands in double brackets.

## Pages

- [ ] Write the About page
  [[slow 3]][[write about.md # About]][[say The About page is written.]]
- [ ] Write the Pricing page
  [[slow 15]][[write pricing.md # Pricing]][[say The Pricing page is written.]]
- [ ] Write the Contact page
  [[slow 12]][[write contact.md # Contact]][[say The Contact page is written.]]

## Navigation

- [ ] Link the pages from the index
  [[slow 10]][[write index.md See about.md, pricing.md and contact.md.]][[say The index links all three.]]
""",
    "index.md": "Coming soon.\n",
    "check-links.sh": """# The pause is only there so that the check can be watched.
sleep 2
for page in $(grep -oE '[a-z]+[.]md' index.md); do
    [ -f "$page" ] || { echo "index.md links to $page, which is missing."; exit 1; }
done
""",
}
SITE_PLAN = ("PLAN.md", "--agents", "2", "--verify", "sh check-links.sh")


def command(role: Role) -> list[str]:
    return [*launch.own_command(), "stand-in", f"{role.folder} (scripted)", *role.script]


def replace_agent(folder: Path) -> None:
    """With this folder first on the PATH, the demo cannot start the real agent."""
    stand_in = (
        shlex.join([*launch.own_command(), "stand-in"]) + ' "$(basename "$PWD" | sed s/^plan-plan-//) (scripted)"'
    )
    script = f'#!/bin/sh\n[ "$1" != --version ] || exec echo {Claude.verified_version}\nexec {stand_in}\n'
    files.write_whole(folder / "claude", script.encode(), mode=0o700)
