"""A note's verify command, and what its runs have said."""

from typing import Literal

from msgspec import Struct

Verdict = Literal["passed", "failed"]
# Why a verify command may have been skipped. `unreadable`: a settings file has an error.
SkippedVerify = Literal["untrusted", "unreadable"]


class VerifyCommand(Struct, frozen=True, kw_only=True, omit_defaults=True):
    text: str
    retries: int
    seconds: float
    # A project's command runs at the top of the checkout, and a note's own in its session's folder.
    of_project: bool = False


class VerifyRun(Struct, frozen=True, kw_only=True):
    passed: bool
    # Its end, and for a failure a last line that says how it ended.
    output: str
    ended_at: float
    seconds: float
    # Other work was done in the checkout between the note's end and its own.
    is_disturbed: bool = False


class Verification(Struct, frozen=True, kw_only=True, omit_defaults=True):
    # As it was at the hand-over, so that the agent's own edits cannot change it.
    command: VerifyCommand
    # One for each attempt.
    runs: tuple[VerifyRun, ...] = ()
    # The one in which the note's turn ended. A retry means nothing in another.
    conversation: str | None = None
    # The user has marked the note done in spite of a failure.
    accepted: bool = False

    def may_retry_in(self, conversation: str | None) -> bool:
        return self.conversation in (None, conversation)
