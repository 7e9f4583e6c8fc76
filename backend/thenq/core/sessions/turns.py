"""How events move a session from state to state."""

from msgspec.structs import replace

from thenq.core.holds import LASTING, Hold
from thenq.core.sessions.events import (
    Colored,
    Commanded,
    CutShort,
    DialogOpened,
    Event,
    Exited,
    Measured,
    Opened,
    Polled,
    Prompted,
    Stopped,
    Titled,
    ToolUsed,
)
from thenq.core.sessions.session import Session

# Hooks, the status file and the transcript report the same moment in any order, up to about this far apart.
GRACE_SECONDS = 1.0
# A request is forgotten if the agent's status has not shown its dialog within this long.
_DIALOG_SECONDS = 5.0
_REMEMBERED_TURNS = 8
_REMEMBERED_REQUESTS = 8


def apply(session: Session, event: Event, now: float) -> Session:
    return stamped(session, _applied(session, event, now), now)


def stamped(before: Session, after: Session, now: float) -> Session:
    return after if after.state == before.state else replace(after, since=now)


def is_stale(session: Session, event: Event) -> bool:
    """Whether something later has been heard already."""
    return event.at < session.heard_at or event.turn in session.earlier_turns


def redated(session: Session, event: Event, polled: Polled | None) -> Event:
    """A prompt's hook call may be served after its turn has ended. That end is still news, by the agent's own clock."""
    awaited = isinstance(event, Stopped | CutShort) and session.turn_open and session.closing is None
    if awaited and polled is not None and session.turn_ended_at < polled.prompted_at < event.at < session.heard_at:
        return replace(event, at=session.heard_at)
    return event


def in_own_order(session: Session, event: Event, made_at: float) -> list[Event]:
    """What a hook call still has to tell, if calls may overtake each other. A turn's end stands for its start too."""
    is_of_last_turn = not session.turn_open and made_at < session.turn_ended_at
    if made_at < session.called_at or (is_of_last_turn and isinstance(event, Prompted)):
        return []
    # Esc can be pressed without a turn.
    proves_turn = isinstance(event, Stopped) or (isinstance(event, CutShort) and event.pause != "interrupted")
    if proves_turn and not session.turn_open and not is_of_last_turn:
        return [Prompted("", at=made_at), event]
    return [event]


def finish_turn(session: Session, at: float) -> Session:
    """The agent's last word stands."""
    question = session.closing_question or session.question
    session = replace(session, turn_open=False, turn_ended_at=at, question=question, activity=None, resumes=0)
    return replace(session, waivers=_lasting_waivers(session))


def ended_unseen(session: Session, event: Event) -> Session | None:
    """The session with its turn over, if the event is of a later one. What ends that must not stand for this one."""
    if not session.turn_open or not _is_of_later_turn(session, event):
        return None
    if session.closing is not None:
        return finish_turn(session, session.heard_at)
    return replace(_at_rest(session), pause="unread", turn_ended_at=event.at, cut_at=event.at)


def _is_of_later_turn(session: Session, event: Event) -> bool:
    if isinstance(event, Polled):
        return session.closing is not None and _tells_of_prompt(session, event)
    if not isinstance(event, Prompted | Stopped | CutShort) or is_stale(session, event):
        return False
    # Until the agent has reported the turn, `turn` is still the id of the one before.
    has_id = session.turn is not None and (session.turn_reported or session.closing is not None)
    return (has_id and event.turn not in (None, session.turn)) or (isinstance(event, Prompted) and event.begins_turn)


def _tells_of_prompt(session: Session, event: Polled) -> bool:
    return event.prompted_at > max(session.prompted_at, session.heard_at)


def enter_conversation(session: Session, conversation: str) -> Session:
    """The same process goes on with another conversation, which owes the user nothing yet."""
    earlier = [*session.earlier_conversations, *filter(None, [session.conversation])]
    session = replace(session, conversation=conversation, transcript=None, transcript_offset=0)
    if not earlier:
        return session
    return replace(
        _at_rest(session),
        earlier_conversations=[known for known in earlier if known != conversation][-50:],
        blank=conversation not in earlier,
        question=None,
        pause=None,
        failure=None,
    )


def _applied(session: Session, event: Event, now: float) -> Session:
    match event:
        case Titled():
            return replace(session, titles={**session.titles, event.rank: event.title})
        case Colored():
            return replace(session, agent_color=event.color)
        case Measured():
            return replace(session, gauges=event.gauges)
        case Exited():
            # An agent that exits as it starts may get a second try.
            return session if session.starting else _exited(session, event)
        case Polled():
            return _polled(session, event, now)
        case Opened():
            # One that is still starting takes no note, and its transcript has yet to be read.
            knows_better = session.turn_open or session.polled or session.starting
            return session if knows_better else replace(session, status="idle")
        case _ if is_stale(session, event):
            return session
        case Prompted():
            return _prompted(session, event)
        case Stopped():
            return _stopped(session, event)
        case CutShort():
            return _cut_short(session, event)
        case DialogOpened():
            return _dialog_opened(session, event)
        case ToolUsed():
            return _tool_used(session, event)
        case Commanded():
            return replace(session, status="busy" if session.polled else session.status, heard_at=event.at)
    return session


def _exited(session: Session, event: Exited) -> Session:
    mid_turn = session.left_mid_turn if session.ended else session.turn_open or session.subagents > 0
    session = replace(session, parting=session.parting or event.parting, left_mid_turn=mid_turn)
    return replace(_at_rest(session), ended=True, suspended=False, status="unknown", obstacle=None)


def _at_rest(session: Session) -> Session:
    return replace(_opened_turn(session), turn_open=False, subagents=0, requests=())


def _in_turn(session: Session, event: Event) -> Session:
    if event.turn is None or event.turn == session.turn:
        return replace(session, heard_at=event.at)
    earlier = [*session.earlier_turns, *filter(None, [session.turn])][-_REMEMBERED_TURNS:]
    return replace(session, turn=event.turn, earlier_turns=earlier, heard_at=event.at)


def _opened_turn(session: Session) -> Session:
    session = replace(session, closing=None, closing_question=None, closing_offer=None, activity=None)
    session = replace(session, turn_reported=False)
    return replace(session, turn_open=True, stop_heard=False, blank=False, waivers=_lasting_waivers(session))


def _lasting_waivers(session: Session) -> dict[str, list[Hold]]:
    return {note: kept for note, waived in session.waivers.items() if (kept := sorted(LASTING.intersection(waived)))}


def _dialog_opened(session: Session, event: DialogOpened) -> Session:
    requests = session.requests
    if event.request is not None:
        # Whoever asks again has had an answer.
        others = [each for each in requests if each.asker != event.request.asker][-_REMEMBERED_REQUESTS:]
        requests = (*others, replace(event.request, at=event.at))
    return replace(session, status="waiting", heard_at=event.at, requests=requests)


def _tool_used(session: Session, event: ToolUsed) -> Session:
    known, activity = session.activity, event.activity
    overtaken = (
        known is not None and known.call is not None and known.call == activity.call and activity.phase == "running"
    )
    if not session.turn_open or event.turn not in (None, session.turn) or overtaken:
        return session
    return replace(session, activity=activity)


def _prompted(session: Session, event: Prompted) -> Session:
    if event.turn is not None and event.turn == session.turn and not session.turn_open:
        return session
    if event.turn is None or event.turn != session.turn:
        session = replace(_opened_turn(session), status="busy")
    session = replace(_in_turn(session, event), turn_reported=event.reported or session.turn_reported)
    if event.origin == "machine":
        return session
    # A note gets past a question or a pause only when the user has overridden it.
    auto_used = 0 if event.origin == "user" else session.auto_used
    return replace(session, question=None, pause=None, failure=None, auto_used=auto_used)


def _stopped(session: Session, event: Stopped) -> Session:
    repeated = event.turn is not None and event.turn == session.turn and not session.turn_open
    if repeated and not event.continued and session.closing == event.message:
        return replace(session, subagents=max(session.subagents, event.subagents))
    # Without the text, the clock stays where it is, so that the transcript can still supply it.
    if event.message is not None:
        pause = None if session.pause == "unread" else session.pause
        session = replace(_in_turn(session, event), closing=event.message, closing_question=event.question, pause=pause)
        session = replace(session, closing_offer=event.offer)
    session = replace(session, turn_open=True, stop_heard=True, subagents=event.subagents)
    if event.continued is not None:
        session = replace(session, continuations=session.continuations + 1 if event.continued else 0)
    if session.polled and not event.subagents:
        return session
    # No status will confirm this stop: there is none, or it stays busy for the subagents.
    ended = replace(finish_turn(session, event.at), status="busy" if event.subagents else "idle")
    return ended if session.closing is not None else replace(ended, pause="unread")


def _cut_short(session: Session, event: CutShort) -> Session:
    if not session.turn_open and session.pause == event.pause:
        return session
    rested = replace(_at_rest(_in_turn(session, event)), subagents=session.subagents)
    return replace(
        rested, status="idle", pause=event.pause, failure=event.message, turn_ended_at=event.at, cut_at=event.at
    )


def _has_stood(session: Session, now: float) -> bool:
    return session.turn_open and session.closing is not None and now - session.heard_at > GRACE_SECONDS


def _polled(session: Session, event: Polled, now: float) -> Session:
    # In a turn that runs, the prompt may only steer it. One that begins another is reported with its id.
    if _tells_of_prompt(session, event) and not (
        session.turn_open and session.turn_reported and not session.stop_heard
    ):
        session = _opened_turn(session)
    session = replace(session, polled=True, prompted_at=max(session.prompted_at, event.prompted_at))
    lagging = event.at < session.heard_at and now - session.heard_at < GRACE_SECONDS
    if lagging and event.status != "waiting":
        return session
    session = replace(session, status=event.status)
    if event.status != "waiting":
        pending = (each for each in session.requests if event.at < each.at and now - each.at < _DIALOG_SECONDS)
        session = replace(session, requests=tuple(pending))
    if event.status == "unknown" and _has_stood(session, now):
        # Only the agent's own word is left, and that was its last.
        return finish_turn(session, session.heard_at)
    if event.status != "idle":
        return session
    session = replace(session, subagents=0)
    if not session.turn_open:
        return session
    # Idle long after the stop means that a hook kept the turn going, so an Esc may still be on its way to us.
    if session.closing is not None and event.at - session.heard_at < GRACE_SECONDS:
        return finish_turn(session, max(event.at, session.heard_at))
    # The status file tells of a prompt a moment before it says busy.
    if now - max(event.at, event.prompted_at, session.heard_at) < GRACE_SECONDS:
        return session
    if session.closing is not None:
        return finish_turn(session, max(event.at, session.heard_at))
    # Esc before any output leaves a prompt with no answer, and nothing else.
    unanswered = session.transcript_offset > 0 and not session.stop_heard
    return replace(_at_rest(session), pause="interrupted" if unanswered else "unread", turn_ended_at=now, cut_at=now)
