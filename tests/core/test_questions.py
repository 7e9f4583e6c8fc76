"""Which closing messages wait for the user."""

import pytest

from thenq.services.questions import classify


@pytest.mark.parametrize(
    ("before", "sentence", "after"),
    [
        ("The migration is written. ", "Should I run it against staging?", ""),
        ("", "Which of the two ports should the proxy use?", " The rest is committed."),
        ("Both caches would work. ", "Please tell me which one you prefer.", ""),
        ("", "古いテーブルを削除してもよろしいですか？", ""),
    ],
)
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
