"""Making a remote's views fit to show here. It goes by their annotations, so a new field needs no word here.

Ids and folders get the machine's name, so none can pass for this machine's. HTML is made anew from its Markdown.
"""

import html
import re
from collections.abc import Callable
from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

from thenq.core.ids import IDEABOX, NoteId, PlanId, SessionId
from thenq.core.machines import AGENT_ELSEWHERE, Place, bare, on_machine
from thenq.core.sessions import colors
from thenq.core.text import one_line
from thenq.core.time_format import iso
from thenq.services.projects.project_views import Finish
from thenq.services.remotes.owners import Owners
from thenq.services.views import markdown
from thenq.services.views.note_views import NoteView
from thenq.services.views.request_views import RequestView
from thenq.services.views.session_views import SessionView

Step = Callable[["Adoption", Any], Any]
# Of one message. The rest is shown as plain text.
MAX_MARKDOWN_CHARS = 1_000_000
_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
_COLOR = re.compile(r"#[0-9a-fA-F]{6}")
_TIME_FIELD = re.compile(r"(.+_)?(at|since)")
_LATEST = 2**34


class UnfitError(ValueError):
    """No thenq would have sent this value."""


class Adoption:
    """For one message."""

    def __init__(self, machine: str, owners: Owners) -> None:
        self._machine, self._owners, self._markdown_left = machine, owners, MAX_MARKDOWN_CHARS

    def of(self, value: Any, kind: Any) -> Any:
        """`value` has been decoded as `kind`."""
        step = _step_for(kind)
        return step(self, value) if step else value

    def session_id(self, its_id: str) -> str:
        """A note in its history may have been kept for a remote of its own."""
        checked_id(bare(its_id))
        return its_id if its_id == AGENT_ELSEWHERE else self.place(its_id)

    def own_id(self, its_id: str) -> str:
        return self._owners.claim(self._machine, checked_id(its_id))

    def place(self, name: str) -> str:
        return on_machine(self._machine, name)

    def session(self, view: SessionView) -> SessionView:
        if view.id == AGENT_ELSEWHERE or bare(view.id) == IDEABOX:
            raise UnfitError
        return replace(
            view,
            machine=self._machine,
            stale_since=None,
            label=one_line(view.label),
            color=view.color if _COLOR.fullmatch(view.color) else colors.free_color(view.id, ()),
            color_names=colors.CHOICES,
            question_html=self._html(view.question_message),
        )

    def note(self, view: NoteView) -> NoteView:
        rendered = None if view.result_html is None else self._html(view.result)
        label = view.session_label and self.place(one_line(view.session_label))
        return replace(view, machine=self._machine, in_transfer=False, result_html=rendered, session_label=label)

    def request(self, view: RequestView) -> RequestView:
        return replace(
            view, id=checked_id(view.id), html=self._html(view.detail) if view.format == "markdown" else None
        )

    def finish(self, view: Finish) -> Finish:
        return view if (view.url or "").startswith(("https://", "http://")) else replace(view, url=None)

    def _html(self, text: str | None) -> str | None:
        if not text:
            return None
        self._markdown_left -= len(text)
        return markdown.as_html(text) if self._markdown_left >= 0 else f"<pre>{html.escape(text)}</pre>"


_BY_NAME: dict[object, Step] = {
    SessionId: Adoption.session_id,
    NoteId: Adoption.own_id,
    PlanId: Adoption.own_id,
    Place: Adoption.place,
}
_LAST: dict[object, Step] = {
    SessionView: Adoption.session,
    NoteView: Adoption.note,
    RequestView: Adoption.request,
    Finish: Adoption.finish,
}


def checked_id(an_id: str) -> str:
    """It will stand in addresses and on command lines."""
    if not _ID.fullmatch(an_id) or an_id.startswith("-"):
        raise UnfitError
    return an_id


@cache
def _step_for(kind: Any) -> Step | None:
    """None: a value of this kind stays as it is."""
    origin, parts = get_origin(kind), [each for each in get_args(kind) if each not in (NoneType, ...)]
    if kind in _BY_NAME:
        return _BY_NAME[kind]
    if isinstance(kind, type) and issubclass(kind, Struct):
        return _step_for_struct(kind)
    if origin is Literal:
        return None
    if origin is Annotated:
        return _step_for(parts[0])
    if not any(map(_step_for, parts)):
        return None
    assert origin in (list, tuple, dict) or (origin in (Union, UnionType) and len(parts) == 1), kind
    inner = parts[-1]
    if origin in (list, tuple):
        return lambda adoption, values: origin(adoption.of(each, inner) for each in values)
    if origin is dict:
        return lambda adoption, values: {key: adoption.of(each, inner) for key, each in values.items()}
    return lambda adoption, value: None if value is None else adoption.of(value, inner)


def _step_for_struct(kind: type[Struct]) -> Step:
    hints = get_type_hints(kind, include_extras=True)
    found = {
        name: _time if _TIME_FIELD.fullmatch(name) and hints[name] is not float else _step_for(hints[name])
        for name in kind.__struct_fields__
    }
    steps, last = {name: step for name, step in found.items() if step}, _LAST.get(kind)

    def step(adoption: Adoption, value: Struct) -> object:
        value = replace(value, **{name: each(adoption, getattr(value, name)) for name, each in steps.items()})
        return last(adoption, value) if last else value

    return step


def _time(_adoption: Adoption, written: str | None) -> str | None:
    """In this machine's zone."""
    if written is None:
        return None
    try:
        return iso(min(max(datetime.fromisoformat(written).timestamp(), 0), _LATEST))
    except (ValueError, OverflowError):
        raise UnfitError from None
