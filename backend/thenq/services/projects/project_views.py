"""The objects of projects, worktrees and starting sessions, as scripts and the page see them."""

from typing import Literal

from msgspec import Struct

from thenq.core.ids import NoteId, SessionId
from thenq.core.machines import Place
from thenq.core.projects.project_settings import Source, Untrusted


class Project(Struct):
    path: Place
    name: str
    is_git: bool
    # False: it was found under a root, or an agent has run in it.
    registered: bool
    used_at: str | None
    # Of its live sessions, worktrees included.
    sessions: int
    busy: int
    waiting: int


class Preset(Struct):
    name: str
    # With its arguments, as a shell would take it.
    command: str
    agent: str | None


class SkippedHook(Struct):
    """A worktree that was made before its project's `post_creation` was trusted."""

    path: Place
    branch: str
    command: str


class HookRun(Struct):
    path: Place
    passed: bool
    # Its end, and for a failure a last line that says how it ended.
    output: str


class Trusted(Struct):
    path: Place
    # Empty: its files have changed or are gone, so nothing runs unless they come back as they were.
    lines: list[str]
    digest: str


class Launchpad(Struct):
    """What can be started in a directory."""

    root: Place
    is_git: bool
    presets: list[Preset]
    default_preset: str
    copy_conversations: bool
    has_devcontainer: bool
    untrusted: Untrusted | None
    problems: list[str]
    trusted: Trusted | None
    skipped_hooks: list[SkippedHook]
    # The branch that is checked out there, from which a new one would begin.
    branch: str | None
    # In this folder, and in a new worktree.
    auto: bool
    project_auto: bool
    # In this folder's sessions, which share its Auto.
    waiting_notes: int


TableName = Literal["presets", "sessions", "agents"]


class Entry(Struct, kw_only=True):
    """A named entry of a table in the settings."""

    name: str
    # As they would be typed.
    values: dict[str, str | bool]
    # None: it is the preset of an installed agent.
    source: Source | None
    file: str | None = None
    is_default: bool = False


class OwnSetting(Struct, kw_only=True):
    """One setting, as it stands in one project."""

    key: str
    # The one in force, as it would be typed.
    value: str | bool
    # None: nothing sets it.
    source: Source | None
    file: str | None
    # What holds without the project's own value.
    inherited: str | bool
    # The repository's value, while that would be in force but for trust.
    untrusted: str | None


class Conversation(Struct):
    id: str
    agent: str
    title: str
    cwd: Place
    modified_at: str
    # The live session that has it open.
    session: SessionId | None
    # Of the worktree that it was held in.
    branch: str | None


class Started(Struct):
    session: SessionId
    cwd: Place
    note: NoteId | None
    warnings: list[str]
    # The warning that lists what was skipped as untrusted.
    trust_warning: str | None


class Restored(Started):
    # Why the agent, or its conversation, is not back. It is among the warnings too.
    failure: str | None = None
    # The agent shows a dialog or is slow, so the outcome is not known yet.
    starting: bool = False


class Restorable(Struct):
    session: SessionId
    label: str
    agent_name: str
    cwd: Place
    notes: int
    # False: its agent starts with a new conversation.
    resumes: bool


class Worktree(Struct, kw_only=True):
    path: Place
    # None when no branch is checked out.
    branch: str | None
    is_main: bool
    # Its folder is gone.
    missing: bool
    parent: str | None
    ahead: int | None = None
    behind: int | None = None
    lines_added: int = 0
    lines_removed: int = 0
    # The number of files that are changed or untracked.
    uncommitted: int = 0
    in_progress: Literal["merge", "rebase"] | None
    # The ids of the live sessions in it.
    sessions: list[SessionId]


class Worktrees(Struct):
    worktrees: list[Worktree]
    # Local ones, then remote ones.
    branches: list[str]


class Created(Struct):
    path: Place
    branch: str
    warnings: list[str]
    # The warning that lists what was skipped as untrusted.
    trust_warning: str | None


class Merged(Struct):
    merged: bool
    # What happened. After a conflict: the state of the repository, and the ways on.
    message: str
    conflicts: list[str]


class Abort(Struct):
    """What an abort would do."""

    path: Place
    operation: Literal["merge", "rebase"]
    # The work that it would take out of the checkout, a line each.
    losses: list[str]


class Aborted(Merged):
    losses: list[str]
    # The ref that keeps them.
    kept: str | None


class Removal(Struct):
    removed: bool
    # What removing it would discard, a line each. `confirmation` stands for exactly that.
    losses: list[str]
    confirmation: str | None


StepName = Literal["commit", "verify", "merge", "pull_request", "remove", "close"]


class FinishStep(Struct):
    name: StepName
    # `skipped`: there was nothing for it to do.
    state: Literal["waiting", "running", "done", "skipped", "failed"] = "waiting"
    message: str = ""


class Finish(Struct, kw_only=True):
    """How far a finish has come."""

    path: Place
    branch: str
    parent: str
    steps: list[FinishStep]
    running: bool = True
    finished: bool = False
    # What the verify command said. None if none ran.
    verdict: Literal["passed", "failed"] | None = None
    output: str | None = None
    conflicts: list[str] = []
    # The pull request.
    url: str | None = None
    # The folders with the files that were set aside.
    kept: list[str] = []


class FinishPreview(Struct, kw_only=True):
    """What a finish would do."""

    path: Place
    branch: str
    parent: str
    # The names of the files to commit, cut off at a limit, and how many there are.
    files: list[str]
    file_count: int
    message: str
    verify: str | None
    # Where a pull request's branch would go.
    remote: str | None
    # The labels of the tabs that would be closed.
    tabs: list[str]
    # Each step in words. It has both `merge` and `pull_request`.
    steps: list[FinishStep]
