import pytest

from thenq.core.sessions import colors


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#5AC", "#55aacc"),
        ("rgb(1, 2, 300)", "#0102ff"),
        ("ansi256(196)", "#ff0000"),
        ("ansi256(244)", "#808080"),
        ("ansi:redBright", colors.NAMED["red"]),
        ("ansi256(999)", None),
        ("default", None),
        ("red; background: url(x)", None),
    ],
)
def test_parse(text, expected):
    assert colors.parse(text) == expected


def test_a_hundred_sessions_in_one_folder_share_no_colour():
    taken = []
    for _ in range(100):
        taken.append(colors.free_color("/same", taken))
    assert len(set(taken)) == 100
