"""When an answer in Gemini's transcript ends its turn."""

import json
from datetime import UTC, datetime

from thenq.agents.gemini import transcript
from thenq.core.sessions.events import Stopped

AT = datetime(2026, 3, 1, tzinfo=UTC)
ANSWER = {"timestamp": AT.isoformat(), "type": "gemini", "model": "m", "content": "Done."}


def lines(*records):
    return [json.dumps(record).encode() for record in records]


def test_an_answer_is_the_last_once_it_has_stood_and_no_work_shows():
    answer, at = lines(ANSWER), AT.timestamp()
    assert transcript.may_go_on(answer, at + 1, looks_busy=False)
    assert transcript.may_go_on(answer, at + 600, looks_busy=True)
    assert not transcript.may_go_on(answer, at + 6, looks_busy=False)
    assert transcript.events(answer) == [Stopped("Done.", at=at)]


def test_an_answer_that_turns_out_to_call_tools_ends_nothing():
    rewritten = lines(ANSWER, ANSWER | {"toolCalls": [{"name": "run_shell_command"}]})
    assert not transcript.may_go_on(rewritten, AT.timestamp(), looks_busy=True)
    assert transcript.events(rewritten) == []
