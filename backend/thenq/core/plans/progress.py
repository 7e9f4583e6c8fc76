"""How far a plan has come, by its items' notes."""

import graphlib
from collections.abc import Sequence
from typing import Literal

from thenq.core.notes.note import Note
from thenq.core.plans.plan import Item

ItemState = Literal["waiting", "running", "verifying", "landed", "needs_you", "skipped"]
# `needs_you`: nothing of it can go on without the user.
PlanState = Literal["running", "needs_you", "stopped", "done"]
# `agent`: its agent waits for the user, as at a dialog.
Trouble = Literal["failed", "cut_short", "deleted", "agent"]
ItemAction = Literal["go_on", "retry", "skip"]


def has_landed(note: Note) -> bool:
    return note.landing is not None and note.landing.has_landed


def is_over(note: Note) -> bool:
    """It has landed, or the user has marked it done, which skips it."""
    return has_landed(note) or (note.status == "done" and not note.has_open_failure)


def is_unsent(note: Note) -> bool:
    return note.status == "queued" and not note.attempts


def ready(items: Sequence[Item], notes: Sequence[Note]) -> list[int]:
    """The numbers of the items that an agent may be given now."""
    cleared, found = set[int](), []
    for n in _in_order(items):
        note = notes[n - 1]
        if cleared.issuperset(items[n - 1].after):
            if is_over(note):
                cleared.add(n)
            elif is_unsent(note) and note.session is None and not note.editing:
                found.append(n)
    return sorted(found)


def held_by(items: Sequence[Item], troubled: set[int]) -> dict[int, set[int]]:
    """For each item, the troubled ones that it waits for, directly or not."""
    held: dict[int, set[int]] = {}
    for n in _in_order(items) if troubled else ():
        after = items[n - 1].after
        held[n] = troubled.intersection(after).union(*(held[each] for each in after))
    return held


def order_among(items: Sequence[Item], keys: Sequence[str]) -> list[list[int]]:
    """What the items of these keys wait for, by places in `keys`, once all others are over."""
    places = {key: place for place, key in enumerate(keys, 1)}
    ends: dict[int, set[int]] = {}
    order: dict[int, list[int]] = {}
    for n in _in_order(items):
        ends[n] = {place for each in items[n - 1].after for place in ends[each]}
        if place := places.get(items[n - 1].key):
            order[place], ends[n] = sorted(ends[n]), {place}
    return [order[place] for place in sorted(order)]


def _in_order(items: Sequence[Item]) -> Sequence[int]:
    """Each comes after those that it waits for. Only an edited order differs from the file's."""
    if all(not item.after or item.after[-1] < n for n, item in enumerate(items, 1)):
        return range(1, len(items) + 1)
    return list(graphlib.TopologicalSorter({n: item.after for n, item in enumerate(items, 1)}).static_order())
