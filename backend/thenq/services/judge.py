"""Deciding whether a turn ended on a question."""

from msgspec.structs import replace

from thenq.core.events import Event, Stopped
from thenq.services.app import App
from thenq.services.questions import classify

MAX_RESULT_CHARS = 100_000


def judged(app: App, event: Event) -> Event:
    if not isinstance(event, Stopped) or event.message is None:
        return event
    verdict = classify(event.message, app.settings.question_patterns)
    question = (verdict.sentence or "") if verdict.verdict == "asks" else None
    return replace(event, question=question, message=event.message[-MAX_RESULT_CHARS:])
