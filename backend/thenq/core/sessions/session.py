"""A session: one running agent, as a tab."""

from typing import Literal

from msgspec import Struct, field

from thenq.core.holds import Hold
from thenq.core.sessions.gauges import Gauges
from thenq.core.sessions.request import Request
from thenq.core.sessions.stall import Stall

State = Literal[
    "busy", "idle", "asking", "waiting", "background", "interrupted", "error", "limited", "unknown", "ended"
]
# What the agent itself reports, in a status file or on its screen.
AgentStatus = Literal["idle", "busy", "waiting", "unknown"]
# Why the last turn stopped the queue. `refused`: a hook blocked the prompt. `missing`: a part of it never arrived.
# `unresumed`: a restore did not bring its conversation back. `unread`: we could not read its end.
Pause = Literal["interrupted", "error", "limited", "refused", "missing", "unresumed", "exited", "unread"]
Phase = Literal["running", "finished", "failed"]
# How its agent went. `unclear` becomes `lost` if what it ran under goes too, and `quit` if that stays.
Parting = Literal["quit", "lost", "unclear"]
# Why thenq cannot serve it until the user has had a look.
Doubt = Literal["unknown_screen", "hidden_turn", "small_pane", "unread_turn", "out_of_sight", "no_report"]
_PAUSED_STATES: dict[Pause, State] = {
    "interrupted": "interrupted",
    "exited": "interrupted",
    "error": "error",
    "refused": "error",
    "missing": "error",
    "unresumed": "error",
    "limited": "limited",
    "unread": "unknown",
}


class Process(Struct, frozen=True):
    """A pid is reused, so the start time is part of the identity."""

    pid: int
    started: str


class Pane(Struct, frozen=True):
    socket: str
    id: str


class Activity(Struct, frozen=True):
    """The turn's latest tool call."""

    phase: Phase
    tool: str
    call: str | None = None


class Stuck(Struct, frozen=True):
    """A doubt that has lasted."""

    doubt: Doubt
    at: float
    keeps_note: bool


class Launch(Struct, frozen=True, kw_only=True):
    """How thenq started the agent."""

    preset: str
    # Added to the preset's arguments, at a restore too.
    extra_arguments: tuple[str, ...] = ()
    in_container: bool = False
    # The pane's own process, and the name of the file in which it leaves the agent's exit status.
    leader: Process | None = None
    exit_name: str
    # The whole command of the second try, until that is made; and then why it was.
    fallback: tuple[str, ...] | None = None
    first_failure: str | None = None
    # It was told which conversation to open; and it is an ended session that comes back.
    resumes: bool = False
    restores: bool = False
    # The one that it was told to open.
    conversation: str | None = None


class Session(Struct, kw_only=True, omit_defaults=True):
    id: str
    agent: str
    agent_name: str
    cwd: str
    # Where it was before its agent moved to `cwd`, as into a worktree.
    moved_from: str | None = None
    created_at: float
    # When `state` last changed.
    since: float
    palette_color: str
    # The names that the agent has given it, by rank: 0 is the user's own choice.
    titles: dict[int, str] = field(default_factory=dict)
    agent_color: str | None = None
    theme_color: str | None = None
    # Its place among the tabs, once the user has moved one. Until then, `created_at` is.
    place: float | None = None
    gauges: Gauges | None = None
    branch: str | None = None
    worktree: str | None = None

    # Where it runs.
    process: Process | None = None
    ended: bool = False
    suspended: bool = False
    launch: Launch | None = None
    # From thenq's launch until the agent shows its input box.
    starting: bool = False
    start_failure: str | None = None
    # The agent is out of reach behind `process`, as in a container, so its screen tells its state.
    wrapped: bool = False
    # Its tmux server, or else its parent.
    host: Process | None = None
    parting: Parting | None = None
    left_mid_turn: bool = False
    # It is never offered for a restore.
    disabled: bool = False
    tty: str | None = None
    pane: Pane | None = None
    pane_address: str | None = None
    # The tmux server that its environment names, for as long as its pane has not been found there.
    unplaced_in: str | None = None
    # The pane may show another conversation than this one, so nothing is pasted.
    detached: bool = False
    inbox: str | None = None
    agent_home: str | None = None
    hooked: bool = False
    # How many times in a row its Stop hook may continue a turn with a note.
    max_continuations: int = 0
    clear_command: str | None = None
    # thenq's support for this agent has never been run against it.
    unverified: bool = False

    conversation: str | None = None
    earlier_conversations: list[str] = field(default_factory=list)
    # The conversation began with a clear, and has had no turn.
    blank: bool = False
    polled_conversation: str | None = None
    transcript: str | None = None
    transcript_offset: int = 0

    # The turn. A stop that was heard does not close it, because a Stop hook may still keep it going.
    status: AgentStatus = "unknown"
    polled: bool = False
    turn: str | None = None
    earlier_turns: list[str] = field(default_factory=list)
    turn_open: bool = False
    # The agent itself has reported the turn, so its screen cannot end it.
    turn_reported: bool = False
    stop_heard: bool = False
    closing: str | None = None
    closing_question: str | None = None
    closing_offer: str | None = None
    activity: Activity | None = None
    requests: tuple[Request, ...] = ()
    continuations: int = 0
    prompted_at: float = 0
    heard_at: float = 0
    # When the latest hook call was made, for an agent whose calls may overtake each other.
    called_at: float = 0
    turn_ended_at: float = 0
    # When the user last looked at it.
    seen_at: float = 0
    # For a row that a script keeps with `thenq report`: its own words.
    report: str | None = None

    # These outlast the turn that set them, so that no poll and no machine's prompt can lift them.
    question: str | None = None
    pause: Pause | None = None
    failure: str | None = None
    # When a turn was last cut short, the last such moment after which thenq went on, and how often in a row it has.
    cut_at: float = 0
    resumed_cut: float = 0
    resumes: int = 0
    subagents: int = 0
    auto_used: int = 0

    # For an agent that is watched: what its screen showed of the last turn, and what its open dialog asks.
    screen_mark: str | None = None
    dialog: str | None = None
    # It has reported a turn and not its end, but its screen shows no work.
    looks_idle: bool = False
    # Its input box shows, but not whether a turn runs.
    hides_turn: bool = False
    stuck: Stuck | None = None
    stall: Stall | None = None
    # What the last look at the pane found in the way.
    obstacle: Hold | None = None
    # The holds that the user has overridden, by note id.
    waivers: dict[str, list[Hold]] = field(default_factory=dict)

    @property
    def first_cwd(self) -> str:
        """Its name, its Auto switch and its task list stay with this folder."""
        return self.moved_from or self.cwd

    @property
    def has_had_a_turn(self) -> bool:
        return self.turn_open or self.turn_ended_at > 0

    @property
    def request(self) -> Request | None:
        """The one to show. The terminal has a single dialog at a time, and an answerable one is in it."""
        return max(self.requests, key=lambda each: each.answerable, default=None) if self.state == "waiting" else None

    @property
    def working(self) -> bool:
        # The agent reports busy for as long as its subagents run, though it takes prompts meanwhile.
        return self.turn_open or (self.status == "busy" and not self.subagents)

    @property
    def state(self) -> State:
        if self.ended:
            return "ended"
        if self.status == "waiting":
            return "waiting"
        if self.working:
            return "busy"
        if self.question is not None:
            return "asking"
        if self.pause is not None:
            return _PAUSED_STATES[self.pause]
        if self.subagents:
            return "background"
        return "idle" if self.status == "idle" else "unknown"
