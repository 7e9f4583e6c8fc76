"""Which closing messages wait for the user."""

import json
import random
import re
from pathlib import Path

import msgspec
import pytest

from thenq.core.sessions.questions import Language, Patterns, decide
from thenq.core.sessions.questions.rules import OWN_SENTENCES, SENTENCE_CHARS
from thenq.services.sessions.questions import classify
from thenq.system.paths import shipped

CASES = [
    json.loads(line) for line in (Path(__file__).parents[2] / "fixtures/question_cases.jsonl").read_bytes().splitlines()
]
QUESTION = "Should I push the branch?"
LANGUAGES = ["en", "tr", "de", "es", "fr", "pt", "ru", "ja", "zh", "ko"]


@pytest.mark.parametrize(
    ("before", "sentence", "after"),
    [
        ("The migration is written. ", "Should I run it against staging?", ""),
        ("", "Which of the two ports should the proxy use?", " The rest is committed."),
        ("Both caches would work. ", "Please tell me which one you prefer.", ""),
        ("", "古いテーブルを削除してもよろしいですか？", ""),
    ],
)
@pytest.mark.hazard("question missed mid-paragraph")
def test_a_question_holds_and_is_quoted(before, sentence, after):
    verdict = classify(before + sentence + after)
    assert (verdict.verdict, verdict.sentence) == ("asks", sentence)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "done"),
        ("I renamed the module, and all 14 tests pass.", "done"),
        ("The check is now:\n\n```js\nconst ready = user?.name ? 1 : 0 // why?\n```", "done"),
        ("The report is at https://example.com/report?id=4", "done"),
        ("The export works again. Let me know if you need anything else.", "offers"),
    ],
)
def test_other_endings_do_not_hold(text, expected):
    assert classify(text).verdict == expected


def test_the_users_own_patterns_count():
    assert classify("Patch ready. OVER TO OPS.").verdict == "done"
    assert classify("Patch ready. OVER TO OPS.", ["over to ops"]).verdict == "asks"


@pytest.mark.parametrize("language", LANGUAGES)
def test_written_messages_get_their_label_however_they_are_saved(language):
    cases = [case for case in CASES if case["lang"] == language]
    assert {case["label"] for case in cases} == {"asks", "offers", "done"}
    for case in cases:
        verdict = classify(case["text"])
        assert verdict.verdict == case["label"], case["text"]
        assert classify("\ufeff" + case["text"].replace("\n", "\r\n") + "\r\n") == verdict


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("choice in an invitation", "asks"),
        ("options with a recommendation", "asks"),
        ("choice with no question mark", "asks"),
        ("question as a heading", "asks"),
        ("ready to carry out a plan", "asks"),
        ("answered by the message", "done"),
        ("courtesy", "offers"),
        ("ready when you are", "offers"),
        ("more work on offer", "offers"),
    ],
)
def test_each_kind_is_known_in_every_language_below_a_report(kind, expected):
    cases = [case for case in CASES if case.get("kind") == kind]
    assert {case["lang"] for case in cases} == set(LANGUAGES)
    report = "## Summary\n\n" + "I fixed one more module.\n\n" * 5
    for case in cases:
        assert classify(report + case["text"]).verdict == expected, case["text"]


def test_a_pattern_file_with_only_the_first_releases_cues_works():
    unused = """closing_request check outcome tell optional approval user_step promise acted condition reported question
        addressed rhetorical answer undecided question_list quoted_list"""
    cues = {cue: [] for cue in unused.split()} | {
        "request": ["dimmi quale"],
        "offer": ["se vuoi"],
        "courtesy": ["serve altro"],
        "options": ["due strade"],
        "recommendation": ["consiglio"],
    }
    file = json.dumps({"script": "[a-z]", "whole_words": True, "cues": cues})
    patterns = Patterns([msgspec.json.decode(file, type=Language)])
    for text, expected in [
        ("Dimmi quale porta usare.", "asks"),
        ("Ci sono due strade, Redis e SQLite. Consiglio la seconda.", "asks"),
        ("Fatto. Se vuoi aggiungo i test.", "offers"),
        ("Fatto. Serve altro?", "offers"),
        ("Fatto.", "done"),
    ]:
        assert decide(text, patterns, lambda _: False).verdict == expected, text


def test_a_huge_message_is_read_at_both_ends_and_its_code_stays_code():
    report = "One more module was moved.\n\n" * 40_000
    assert classify(report + QUESTION).sentence == QUESTION
    assert classify(f"{QUESTION}\n\n{report}").sentence == QUESTION
    assert classify("```\n" + f"{QUESTION}\n" * 40_000 + "```").verdict == "done"


def test_what_stands_above_a_long_report_still_counts():
    report = "One more module was moved.\n\n" * 60
    for opening in (QUESTION, "**Tell me which port to use.**", "- 要继续吗"):
        assert classify(f"{report}{opening}\n\n{report}").verdict == "asks", opening
    assert classify(f"Over to ops.\n\n{report}", ["over to ops"]).verdict == "asks"
    for quoted in (f"```\n\n{QUESTION}\n\n{report}```", f"The dialog now asks:\n\n{QUESTION}"):
        assert classify(f"{report}{quoted}\n\n{report}").verdict == "done", quoted


def test_a_closing_request_counts_above_a_long_list():
    report = "One more module was moved.\n\n" * 60
    files = "**Files**\n\n" + "- `module.py` was moved to the new package\n" * 40
    assert classify(f"{report}Please run the import again.\n\nThe list is below.\n\n{files}").verdict == "asks"


@pytest.mark.parametrize("shape", ["a", "?", "`a", "[", "> ", "- ", "*a _b ", '"'])
def test_a_question_is_found_below_a_megabyte_of_noise(shape):
    assert classify(shape * (1_000_000 // len(shape)) + f"x\n\n{QUESTION}").sentence == QUESTION


def test_a_question_is_found_below_a_deep_list():
    outline = "".join(f"{'  ' * depth}- level\n" for depth in range(30))
    assert classify(f"{outline}\n{QUESTION}").sentence == QUESTION


def test_the_users_patterns_see_only_the_last_prose():
    assert classify("`over to ops`", ["over to ops"]).verdict == "done"
    assert classify("Over to ops. " + "Moved one. " * OWN_SENTENCES, ["over to ops"]).verdict == "done"
    assert classify("word " * 200_000 + "over to ops", [r".*over to ops$"]).verdict == "asks"


@pytest.mark.parametrize("pattern", [r"(x|xx)+\W\d", r"(\w|x)*\W\d"])
def test_a_pattern_that_would_hang_holds_the_turn_and_is_named(pattern):
    verdict = classify("x" * 1_000_000 + ".", [pattern])
    assert verdict.verdict == "asks"
    assert verdict.sentence.endswith(f"too slow to run: {pattern}")


def test_any_mixture_gets_a_verdict_and_a_short_sentence():
    marks = [*"\n\r\t\0?？`*_[]()<>|#:\"'\\\u2028İ", "\n\n", "\n```\n", "\n- ", "\n> ", "\n|-|-|\n", "&#10;", "    "]
    chance = random.Random(4)
    for _ in range(500):
        pieces = marks + [case["text"][chance.randrange(20) :] for case in chance.sample(CASES, 4)]
        text = "".join(chance.choices(pieces, k=chance.randrange(40)))
        verdict = classify(text)
        assert (verdict.verdict == "done") == (not verdict.sentence), text
        assert len(verdict.sentence or "") <= SENTENCE_CHARS
        assert classify(f"~~~~\n{text}\n~~~~").verdict == "done", text


@pytest.mark.parametrize("pattern", [r"(\w+\s?)+\?$", "(-+)+>"])
def test_a_pattern_that_is_slow_only_on_other_text_holds_nothing(pattern):
    assert classify("Done.", [pattern]).verdict == "done"


def test_no_pattern_is_left_to_compile_while_a_stop_hook_waits(monkeypatch):
    files = (shipped("locales") / "questions").glob("*.json")
    patterns = Patterns(msgspec.json.decode(path.read_bytes(), type=Language) for path in files)
    compiled, compile_ = [], re.compile
    monkeypatch.setattr(re, "compile", lambda *given: (compiled.append(given), compile_(*given))[1])
    verdicts = {decide(case["text"], patterns, lambda _: False).verdict for case in CASES}
    assert (verdicts, len(compiled)) == ({"asks", "offers", "done"}, 0)
