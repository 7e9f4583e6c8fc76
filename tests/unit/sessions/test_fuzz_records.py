"""What agents and ccdo write, damaged: it is read, passed over, or refused with the declared error."""

import json
import os
import shutil
import tempfile
from datetime import datetime
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.mutations import FIXTURES, damaged_json, each_odd_value, processor_seconds
from harness.sessions import session_with
from thenq.agents import registry
from thenq.agents.claude import status_file
from thenq.core.errors import ThenqError
from thenq.core.malformed import MALFORMED
from thenq.core.notes.note import Note, checked_text
from thenq.store.ccdo import preferences, tasks
from thenq.system import files
from thenq.system.process import processes

NEW = {"agent_name": "", "palette_color": "", "created_at": 0, "since": 0}
AT = {"timestamp": "2026-03-01T10:00:00.000Z"}
TRANSCRIPTS = {
    "claude": [
        {"type": "user", "promptId": "p", "origin": {"kind": "human"}, "message": {"content": "Fix it"}},
        {"type": "assistant", "message": {"content": [{"type": "text", "text": "Done."}], "stop_reason": "end_turn"}},
        {"type": "assistant", "isApiErrorMessage": True, "error": "rate_limit", "message": {"content": "429"}},
        {
            "type": "attachment",
            "attachment": {"type": "hook_additional_context", "hookEvent": "Stop", "content": ["x"]},
        },
        {"type": "custom-title", "customTitle": "billing"},
    ],
    "codex": [
        {"payload": {"type": "task_complete", "turn_id": "t", "last_agent_message": "Done."}},
        {"payload": {"type": "task_complete", "error": {"message": "429"}}},
    ],
    "gemini": [{"type": "error", "content": "[API Error: 429]"}, {"type": "info", "content": "Request cancelled."}],
    "copilot": [{"type": "abort", "data": {}}, {"type": "session.error", "data": {"message": "x", "statusCode": 429}}],
}
few = settings(max_examples=settings.default.max_examples // 3)


def assert_can_be_stored(value):
    assert msgspec.json.decode(msgspec.json.encode(value), type=type(value)) == value


def for_damaged(samples, check):
    for sample in samples:
        for damaged in each_odd_value(sample):
            check(damaged)

    @few
    @given(damaged_json(samples))
    def at_random(damaged):
        check(damaged)

    at_random()


@pytest.mark.parametrize("agent", registry.WITH_HOOKS, ids=lambda agent: agent.id)
def test_a_payload_is_a_call_or_malformed(agent):
    hooks = {facts["hook"] for facts in json.loads((FIXTURES / agent.id / "payloads.json").read_text()).values()}

    def check(payload):
        for hook in sorted(hooks):
            try:
                call = agent.parse_hook(hook, payload, 1.0)
            except MALFORMED:
                continue
            assert_can_be_stored(call.event)
            # The poller opens whatever the payload names.
            assert files.new_lines(call.transcript or "", 0, 1000) == ([], 0)
            assert agent.began_at(call.transcript or "") is None

    for_damaged([path.read_bytes() for path in sorted((FIXTURES / agent.id / "payloads").iterdir())], check)


@pytest.mark.parametrize("agent_id", TRANSCRIPTS)
def test_a_damaged_line_of_a_transcript_costs_no_other(agent_id):
    agent, lines = (
        registry.Registry().named(agent_id),
        [json.dumps(AT | each).encode() for each in TRANSCRIPTS[agent_id]],
    )
    assert all(agent.read_transcript([line]) for line in lines)

    def check(damaged):
        assert agent.read_transcript([damaged, lines[0]])[-1:] == agent.read_transcript(lines[:1])
        for event in agent.read_transcript([damaged]):
            assert datetime.fromtimestamp(event.at).astimezone()
            assert_can_be_stored(event)

    for_damaged(lines, check)


def test_a_deep_request_is_described_in_linear_time():
    deep = "[" * 400 + "1," * 100_000 + "1" + "]" * 400
    payload = f'{{"session_id": "c", "tool_name": "mcp", "tool_input": {{"rows": {deep}}}}}'
    with processor_seconds(1, "indents"):
        assert deep in registry.DEFAULT.parse_hook("PermissionRequest", payload.encode(), 1.0).event.request.detail


def test_a_long_line_of_a_transcript_is_read_in_linear_time():
    line = json.dumps({"type": "user", "message": {"content": "<command-message>" + "<command-name>" * 70_000}})
    with processor_seconds(1, "commands"):
        assert len(registry.DEFAULT.read_transcript([line.encode()])) == 1


def test_a_damaged_status_file_is_never_idle(tmp_path):
    good = {"pid": os.getpid(), "sessionId": "c", "status": "busy", "startedAt": 4e12, "statusUpdatedAt": 1}
    good |= {"procStart": "", "parkedJobId": None}
    (tmp_path / "sessions").mkdir()
    (tmp_path / "projects" / f"-{'x' * 199}-hash").mkdir(parents=True)
    process = processes.status(os.getpid()).process
    session = session_with(agent="claude", cwd="/", process=process, agent_home=str(tmp_path), **NEW)

    def status(content):
        (tmp_path / f"sessions/{os.getpid()}.json").write_bytes(content)
        assert set(status_file.listed_pids(str(tmp_path), ())) <= {os.getpid(), 1}
        report = status_file.report(session)
        assert report is None or files.new_lines(report.transcript or "", 0, 1000) == ([], 0)
        assert report is None or datetime.fromtimestamp(report.polled.at).astimezone()
        return report and report.polled.status

    def check(damaged):
        assert status(damaged) in (None, "busy", "unknown")

    samples = [json.dumps(good | {"cwd": "/" + "x" * length}).encode() for length in (5, 300)]
    assert [status(sample) for sample in samples] == ["busy", "busy"]
    for_damaged(samples, check)


@settings(max_examples=settings.default.max_examples * 2 // 3)
@given(data=st.data())
def test_a_damaged_ccdo_file_is_refused_or_each_task_is_accounted_for(data):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(FIXTURES / "ccdo", Path(scratch, "ccdo")))
        whole = tasks.Tasks(folder).found
        path = data.draw(st.sampled_from(sorted(folder.iterdir())))
        first, *rest = path.read_bytes().splitlines() if path.suffix == ".jsonl" else [path.read_bytes()]
        path.write_bytes(b"\n".join([data.draw(damaged_json([first])), *rest]))
        try:
            read = tasks.Tasks(folder)
            msgspec.json.encode([preferences.switches(folder), preferences.settings(folder / "config.json")])
        except ThenqError as error:
            assert path.name in str(error) and (path.suffix != ".jsonl" or b"\0" in path.read_bytes()[:4])
            return
        damaged = path.read_bytes().decode("utf-8-sig", "replace")
    for note, _ in read.found:
        assert isinstance(note, Note) and checked_text(note.text) == note.text
        assert_can_be_stored(note)
    if path.name == "queue.json":
        queued = (json.loads(damaged.strip() or "{}") or {"tasks": []})["tasks"]
        assert len(read.found) + len(read.problems) >= len(queued)
    elif path.name == "history.jsonl":
        assert all(each in read.found for each in whole[1:])
    else:
        assert [each.note.text for each in read.found] == [each.note.text for each in whole]
