"""What a session counts of the notes that go to it: Auto's, the agents' in a row, and their run."""

from thenq.core.notes.note import Note
from thenq.core.sessions.session import Run, Session

# So that no agent can feed itself for ever.
MAX_AGENT_ROW = 3


def is_thenqs_own(note: Note) -> bool:
    """A prompt to go on, a retry, or a notice."""
    return note.resumes is not None or note.retry is not None or note.conditions.verify == ""


def is_capped(session: Session, note: Note) -> bool:
    """It would be one too many in the agents' row, and the user has not sent it."""
    is_full = session.queue.agent_row >= MAX_AGENT_ROW
    return is_full and _is_an_agents(session, note) and _sender(session, note) != "user"


def after_claim(session: Session, note: Note, now: float, *, by_auto: bool) -> Session:
    """`note` is as it was before its claim."""
    queue = session.queue
    session = session.with_queue(
        auto_used=queue.auto_used + by_auto,
        senders={each: sender for each, sender in queue.senders.items() if each != note.id},
        agent_row=queue.agent_row + 1 if _is_an_agents(session, note) else queue.agent_row * _keeps_row(note),
    )
    if note.resumes is None:
        session = session.with_outcome(error_resumes=0)
    if note.plan is not None:
        return session.with_queue(works_for_plan=True, run=None)
    if note.goes_as_command or note.resumes is not None or (note.answers is not None and queue.works_for_plan):
        return session
    run = queue.run if queue.run and queue.run.ended_at is None else Run(now)
    return session.with_queue(works_for_plan=False, run=Run(run.began_at, None, run.is_shared or bool(note.pool)))


def after_take_back(session: Session, before: Session, note: Note, *, same_turn: bool) -> Session:
    """`before` and `note` are as they were before the claim. In another turn, the user may have typed since."""
    queue, earlier = session.queue, before.queue
    sender = {note.id: earlier.senders[note.id]} if note.id in earlier.senders else {}
    session = session.with_queue(
        auto_used=max(queue.auto_used - (note.status == "queued"), 0),
        senders=queue.senders | sender,
        agent_row=earlier.agent_row if same_turn else min(queue.agent_row, earlier.agent_row),
    )
    return session.with_queue(run=earlier.run, works_for_plan=earlier.works_for_plan) if same_turn else session


def _is_an_agents(session: Session, note: Note) -> bool:
    """An agent has added it, or has armed one that would not go otherwise: it has gone before, or is parked."""
    if note.resumes is not None or note.retry is not None:
        return False
    is_revived = _sender(session, note) == "agent" and (note.attempts > 0 or note.conditions.parked)
    return note.author is not None or is_revived


def _keeps_row(note: Note) -> bool:
    """A command is no work of the user's, and the clear before a fresh note is one."""
    return is_thenqs_own(note) or note.goes_as_command


def _sender(session: Session, note: Note) -> str | None:
    return session.queue.senders.get(note.id) if note.status == "armed" else None
