"""What can be set for one project: in thenq's settings, in its repository, or in CCManager's files."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

Line = Annotated[str, Meta(max_length=10_000, pattern=r"\A[^\x00]*\Z")]
Words = Annotated[tuple[Line, ...], Meta(max_length=200)]


class Preset(Struct, frozen=True, kw_only=True, omit_defaults=True):
    command: Annotated[Line, Meta(min_length=1)]
    args: Words = ()
    # Tried once, if the agent exits with status 1 as it starts.
    fallback_args: Words = ()
    # Its agent's id, where the command does not tell.
    agent: str | None = None


Presets = Annotated[dict[str, Preset], Meta(max_length=200)]


class ProjectSettings(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """None leaves a setting to the sources below."""

    presets: Presets | None = None
    default_preset: str | None = None
    worktree_directory: Line | None = None
    copy_conversations: bool | None = None
    pre_creation: Line | None = None
    post_creation: Line | None = None
    merge_args: Words | None = None
    rebase_args: Words | None = None
    devcontainer_up: Line | None = None
    devcontainer_exec: Line | None = None

    def under(self, higher: "ProjectSettings") -> "ProjectSettings":
        """Presets add up by name."""
        chosen = {name: value for name, value in asdict(higher).items() if value is not None}
        return replace(replace(self, **chosen), presets={**(self.presets or {}), **(higher.presets or {})})

    def harmless(self) -> "ProjectSettings":
        """The part that runs nothing, and writes nowhere but in or beside the repository."""
        pattern = self.worktree_directory or "/"
        is_near = pattern[0] not in "/~" and ".." not in pattern.removeprefix("../")
        is_own_folder = "{branch}" in pattern.removeprefix("../").partition("/")[0] or not pattern.startswith("../")
        return ProjectSettings(
            worktree_directory=pattern if is_near and is_own_folder else None,
            copy_conversations=self.copy_conversations,
        )
