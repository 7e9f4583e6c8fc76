"""Text is measured as tmux draws it."""

import pytest

from thenq.core import cells


@pytest.mark.parametrize(
    ("text", "width"),
    [("abc", 3), ("日本語", 6), ("cafe\u0301", 4), ("👍🏽", 2), ("⚠\ufe0f", 2), ("\u1112\u1161\u11ab", 2), ("█▄▀┃", 4)],
)
def test_width_and_padding(text, width):
    assert cells.width(text) == width
    assert cells.pad(text, 8) == text + " " * (8 - width)


@pytest.mark.parametrize(
    ("text", "kept"), [("abcd", "abc"), ("日本語", "日"), ("abe\u0301d", "abe\u0301"), ("ab👍🏽", "ab"), ("é", "é")]
)
def test_a_cut_splits_no_character(text, kept):
    assert cells.cut(text, 3) == kept
