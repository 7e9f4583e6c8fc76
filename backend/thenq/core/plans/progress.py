"""How far a plan has come, by its items' notes."""

from typing import Literal

ItemState = Literal["waiting", "running", "verifying", "landed", "needs_you", "skipped"]
# `needs_you`: nothing of it can go on without the user.
PlanState = Literal["running", "needs_you", "stopped", "done"]
# `agent`: its agent waits for the user, as at a dialog.
Trouble = Literal["failed", "cut_short", "deleted", "agent"]
ItemAction = Literal["go_on", "retry", "skip"]
