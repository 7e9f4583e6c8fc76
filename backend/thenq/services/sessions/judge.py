"""Deciding whether a turn ended on a question."""

from msgspec.structs import replace

from thenq.core.sessions.events import Event, Stopped
from thenq.services.app import App
from thenq.services.sessions.questions import classify

MAX_RESULT_CHARS = 100_000


def judged(app: App, event: Event) -> Event:
    if not isinstance(event, Stopped) or event.message is None:
        return event
    verdict = classify(event.message, app.settings.question_patterns)
    offer = verdict.sentence if verdict.verdict == "offers" else None
    holds = verdict.verdict == "asks" or (offer is not None and app.settings.hold_on_offers)
    question = (verdict.sentence or "") if holds else None
    return replace(event, question=question, offer=offer, message=event.message[-MAX_RESULT_CHARS:])
