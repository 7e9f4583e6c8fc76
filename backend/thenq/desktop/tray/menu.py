"""What the tray shows: the icon's count and state, its tooltip, and its menu."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from thenq.core.attention import needs
from thenq.core.ids import IDEABOX, SessionId
from thenq.core.notes.note import WAITING
from thenq.core.notes.titles import title_of
from thenq.core.text import one_line
from thenq.core.windows import Windows
from thenq.desktop.tray import contents
from thenq.desktop.tray.actions import Actions
from thenq.desktop.tray.contents import NoteRow, PlanRow, SessionRow
from thenq.services.app import App
from thenq.services.remotes import pause
from thenq.services.remotes.machines import Machines
from thenq.services.setup import settings_page, update_notice
from thenq.store import catalog

# A menu is for a glance, and a tray host draws a long one slowly. The window has the rest.
MAX_SESSIONS = 12
MAX_NOTES = 8
_LABEL_CHARS = 48
_NEEDS_USER = ("asking", "waiting")
# An age is rounded down to one of these, or to whole hours or days: a changed menu closes under the pointer.
_AGE_MINUTES = (1, 5, 15, 30)


@dataclass(frozen=True)
class Item:
    label: str
    action: Callable[..., object] | None = None
    arguments: tuple[object, ...] = ()
    submenu: "Menu | None" = None
    # What a submenu is about.
    subject: str = ""

    @property
    def identity(self) -> tuple[object, ...]:
        """The same for the same item in a later menu, whatever its label and its place."""
        return self.action, self.arguments, self.subject

    @property
    def is_enabled(self) -> bool:
        return bool(self.action or self.submenu)

    def run(self) -> None:
        if self.action:
            self.action(*self.arguments)


# Groups of items, with a line between the groups. Where a tray has a plain click, it runs the first item.
Menu = list[list[Item]]
Perform = Callable[[Callable[[], object]], None]


@dataclass(frozen=True)
class TrayView:
    # The notes that wait for a session, in a pool or in a plan. Ideas are not counted, since nothing is due on them.
    count: int
    # The sessions that wait on a dialog or a question, or whose queue has stalled.
    blocked: int
    tooltip: str
    menu: Menu


def rows(menu: Menu) -> list[Item | None]:
    """None stands for a line."""
    return [row for group in menu if group for row in (None, *group)][1:]


class Describer:
    """Reads the app once, for one view. It waits for no remote."""

    def __init__(self, app: App, machines: Machines, windows: Windows) -> None:
        self._app, self._machines, self._windows = app, machines, windows
        self._catalog, self._actions = app.catalog, Actions(app, machines)
        self._contents = contents.read(app, machines)
        self._sessions = self._contents.sessions
        # Finished turns are left to the window: they come all the time.
        found = ((each, each.need) for each in self._sessions if each.need and each.need.kind != "finished")
        self._needs = sorted(found, key=lambda pair: (pair[0].stale_since is not None, pair[1].rank))

    def view(self) -> TrayView:
        count = sum(note.status in WAITING for each in self._sessions for note in each.notes)
        count += self._contents.shared_waiting
        urgent = [each for each, need in self._needs if need.kind in needs.BLOCKING or each.holds_up_notes]
        needy: list[SessionRow | PlanRow] = [*urgent, *self._contents.stuck_plans]
        # What is out of reach cannot be answered, and may have been by now.
        blocked = [each for each in needy if each.stale_since is None]
        tooltip = ["thenq"]
        if blocked:
            tooltip.append(self._counted("tray.attention", len(blocked), tab=_short(blocked[0].label)))
        if count:
            tooltip.append(self._counted("tray.waiting", count))
        if away := self._contents.out_of_reach:
            tooltip.append(self._counted("tray.out_of_reach", len(away), name=away[0]))
        app, windows, text, muted = self._app, self._windows, self._text, self._app.settings.mute
        if paused := app.choices.is_paused():
            tooltip.append(text("tray.paused"))
        menu = [
            [Item(text("tray.open"), windows.show), Item(text("tray.quick"), windows.quick), self._send_next()],
            self._needs_you(),
            self._tabs(),
            self._update(),
            [
                Item(
                    text("tray.resume" if paused else "tray.pause"),
                    pause.set_paused,
                    (app, self._machines.all(), not paused),
                ),
                Item(text("tray.unmute" if muted else "tray.mute"), settings_page.change, (app, "mute", not muted)),
                Item(text("tray.settings"), windows.show, (None, "settings")),
                Item(text("tray.quit"), app.stopping.set),
            ],
        ]
        return TrayView(count, len(blocked), " · ".join(tooltip), menu)

    def _needs_you(self) -> list[Item]:
        """Most urgent first."""
        plans = self._contents.stuck_plans
        items = [self._need(session, need) for session, need in self._needs[:MAX_SESSIONS]]
        items += [self._plan(each) for each in plans[:MAX_SESSIONS]]
        count = len(self._needs) + len(plans)
        items += self._more(count - len(items))
        return [Item(self._text("tray.needs_you", count=count), submenu=[items], subject="needs")] if items else []

    def _need(self, session: SessionRow, need: needs.Need) -> Item:
        words = needs.words_of(need, self._text, self._app.error_text)
        label = _joined(self._text(f"alert.{need.kind}", tab=_short(session.label)), _short(words), self._age(session))
        if (stall := need.stall) is None or session.stale_since is not None:
            return Item(label, self._windows.show, (session.id,))
        go_on = self._item(self._text(f"go_on.{stall.action}"), Actions.go_on, session.id, stall)
        return Item(label, submenu=[[go_on, self._show_tab(session.id)]], subject=session.id)

    def _plan(self, plan: PlanRow) -> Item:
        label = _joined(self._text("plan.alert.needs_you", title=_short(plan.label)), self._age(plan))
        return Item(label, self._windows.show, (plan.tab,))

    def _update(self) -> list[Item]:
        version = update_notice.available(self._app)
        return [Item(self._text("tray.update", version=version), update_notice.offer, (self._app,))] if version else []

    def _send_next(self) -> Item:
        found = [(_short(each.label), each.next) for each in self._sessions if each.next and each.next.is_changeable]
        if len(found) == 1:
            return self._item(self._text("tray.send_next_to", tab=found[0][0]), Actions.send, found[0][1].id)
        items = [self._item(f"{tab}: {self._title(note)}", Actions.send, note.id) for tab, note in found[:MAX_SESSIONS]]
        items += self._more(len(found) - len(items))
        label = self._text("tray.send_next")
        return Item(label, submenu=[items], subject="next") if items else Item(label)

    def _tabs(self) -> list[Item]:
        """In tab order. When some must be left out, those in reach that need the user stay, then those with notes."""
        ranked = sorted(
            self._sessions,
            key=lambda each: (each.stale_since is not None, each.state not in _NEEDS_USER, not each.notes),
        )
        kept = {each.id for each in ranked[:MAX_SESSIONS]}
        items = [self._session(each) for each in self._sessions if each.id in kept]
        ideabox = self._tab(IDEABOX, self._text("ideabox"), self._contents.ideas)
        return [*items, *self._more(len(ranked) - len(kept)), ideabox]

    def _session(self, session: SessionRow) -> Item:
        # Working and free are left unsaid: they change all the time, and a changed menu closes under the pointer.
        state = self._text(f"state.{session.state}") if session.state in (*_NEEDS_USER, "ended") else ""
        raise_it = self._item(self._text("session.open_terminal"), Actions.open_terminal, session.id)
        return self._tab(
            session.id,
            _short(session.label),
            session.notes,
            self._age(session) or state,
            live=session.state != "ended",
            raise_terminal=raise_it if session.has_terminal else None,
        )

    def _tab(
        self,
        tab: SessionId,
        label: str,
        notes: list[NoteRow],
        state: str = "",
        *,
        live: bool = False,
        raise_terminal: Item | None = None,
    ) -> Item:
        actions = [
            Item(self._text("tray.new_note"), self._windows.quick, (tab,)) if live or tab == IDEABOX else None,
            self._show_tab(tab),
            raise_terminal,
        ]
        listed = [self._note(note, live) for note in notes[:MAX_NOTES]] + self._more(len(notes) - MAX_NOTES, tab)
        label = _joined(label + (f" ({len(notes)})" if notes else ""), state)
        return Item(label, submenu=[list(filter(None, actions)), listed], subject=tab)

    def _note(self, note: NoteRow, live: bool) -> Item:
        label = ("" if note.status == "queued" else self._text(f"status.{note.status}") + ": ") + self._title(note)
        if not note.is_changeable:
            # A row keeps its kind for as long as its identity, and this one has no submenu.
            return Item(label, subject=f"{note.id} locked")
        sending = (
            [self._item(self._text("tray.send"), Actions.send, note.id)] if live and note.status == "queued" else []
        )
        closing = [
            self._item(self._text("note.done"), Actions.mark_done, note.id),
            self._item(self._text("note.delete"), Actions.delete, note.id),
        ]
        return Item(label, submenu=[sending + closing], subject=note.id)

    def _title(self, note: NoteRow) -> str:
        return _short(title_of(note.text, self._text("note.image")))

    def _age(self, row: SessionRow | PlanRow) -> str:
        if row.stale_since is None:
            return ""
        minutes = int(time.time() - row.stale_since) // 60
        if minutes >= 24 * 60:
            age = self._text("time.days", count=minutes // (24 * 60))
        elif minutes >= 60:
            age = self._text("time.hours", count=minutes // 60)
        elif passed := [each for each in _AGE_MINUTES if each <= minutes]:
            age = self._text("time.minutes", count=passed[-1])
        else:
            age = self._text("time.now")
        return _joined(self._text("machines.state.offline"), self._text("machines.as_of", age=age))

    def _item(self, label: str, action: Callable[..., object], *arguments: object) -> Item:
        return Item(label, action, (self._actions, *arguments))

    def _show_tab(self, tab: SessionId) -> Item:
        return Item(self._text("tray.show_tab"), self._windows.show, (tab,))

    def _more(self, count: int, tab: SessionId | None = None) -> list[Item]:
        return [Item(self._text("tray.more", count=count), self._windows.show, (tab,))] if count > 0 else []

    def _counted(self, key: str, count: int, **values: object) -> str:
        return self._text(f"{key}.{'one' if count == 1 else 'other'}", count=count, **values)

    def _text(self, key: str, **values: object) -> str:
        return catalog.fill(self._catalog[key], values)


def _short(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= _LABEL_CHARS else line[: _LABEL_CHARS - 1] + "…"


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))
