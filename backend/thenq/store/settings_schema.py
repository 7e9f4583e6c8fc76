"""Every setting, once. Defaults, validation and the reference page all come from here."""

import re
from typing import Annotated

from msgspec import Meta, Struct, field

Color = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")]


class SessionSettings(Struct, frozen=True):
    label: str | None = None
    color: Color | None = None
    queue_file: Annotated[str, Meta(pattern=r"^[^\x00]*$")] | None = None


class Settings(Struct, frozen=True, kw_only=True):
    auto_advance: Annotated[bool, Meta(description="Whether auto is on in directories where you have not chosen.")] = (
        False
    )
    max_auto_advance: Annotated[
        int, Meta(ge=0, le=10_000, description="How many notes auto may send in a row before you type again.")
    ] = 3
    skip_advance_on_question: Annotated[bool, Meta(description="Hold the queue when a turn ends on a question.")] = True
    question_patterns: Annotated[
        list[Annotated[str, Meta(min_length=1, max_length=500)]],
        Meta(max_length=200, description="Regular expressions that also mark a closing message as a question."),
    ] = field(default_factory=list)
    auto_enter: Annotated[bool, Meta(description="Press Enter after pasting. When off, you press it.")] = True
    enter_delay: Annotated[
        float, Meta(ge=0, le=5, description="Seconds to wait before Enter, on top of waiting for the text to show.")
    ] = 0
    send_prefix: Annotated[str, Meta(max_length=2000, description="Text put before every note but commands.")] = ""
    inline_max_chars: Annotated[
        int, Meta(ge=1, le=200_000, description="A longer note is saved as a file, and the agent is told to read it.")
    ] = 8000
    file_ref_template: Annotated[
        str, Meta(pattern=r"\{path\}", max_length=2000, description="What is sent for such a file. It needs {path}.")
    ] = "Read {path} and do the task in it."
    use_inbox: Annotated[
        bool, Meta(description="Reach an idle agent outside tmux through its inbox, as a message from a peer.")
    ] = True
    discover_interval: Annotated[
        float, Meta(ge=0.2, le=3600, description="Seconds between searches for agents that have no hooks.")
    ] = 4
    sessions: Annotated[
        dict[str, SessionSettings],
        Meta(description="A label, color or queue_file per session, keyed by id, directory, name or tmux session."),
    ] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for pattern in self.question_patterns:
            try:
                re.compile(pattern)
            except (re.error, OverflowError) as error:
                raise ValueError(f"question_patterns: {pattern!r} is not a regular expression ({error})") from None
