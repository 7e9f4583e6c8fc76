"""Strategies that damage real files, and a cap on processor time."""

import contextlib
import copy
import json
import signal
from pathlib import Path

from hypothesis import strategies as st

FIXTURES = Path(__file__).parents[1] / "fixtures"
ODD_VALUES = [
    *(None, True, 0, -1, 2**31, 2**64, 10**400, 1e308, -1e308, 0.5, [], {}, [[]], [None], {"": {}}),
    *("", " ", "\0", "/", "..", "**", "[", "\ud83d", "😀\u202e", "\x1b[2J", "x" * 5000, "/" + "x" * 5000),
    *("0001-01-01T00:00:00", "9999-12-31T23:59:59", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"),
]
ODD_BYTES = [b"", b"\xff", b"\0", b"\xef\xbb\xbf", b"\r", b"\n", b'"', b"\\", b"[" * 3000, b'"a":' + b"[" * 3000]


@st.composite
def spliced(draw, samples, extras):
    """A sample, of text or bytes, in which a few stretches are dropped or replaced."""
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 3))):
        start, other = draw(st.integers(0, len(text))), draw(st.sampled_from(samples))
        begin = draw(st.integers(0, len(other)))
        new = draw(st.sampled_from([*extras, other[begin : begin + 8], other[begin : begin + 80]]))
        text = text[:start] + new + text[start + draw(st.sampled_from([0, 0, 1, 10, 100, len(text)])) :]
    return text


@st.composite
def _with_odd_values(draw, samples):
    root = [json.loads(draw(st.sampled_from(samples)))]
    for _ in range(draw(st.integers(1, 2))):
        holder, key = draw(st.sampled_from(list(_places(root))))
        if isinstance(holder, dict) and draw(st.integers(0, 5)) == 5:
            del holder[key]
        else:
            fitting = [each for each in ODD_VALUES if _kind(each) is _kind(holder[key])]
            holder[key] = copy.deepcopy(draw(st.sampled_from(ODD_VALUES + fitting * 3)))
    return json.dumps(root[0]).encode()


def each_odd_value(sample):
    """The document with each of its values replaced, in turn, by each odd one."""
    root = [json.loads(sample)]
    for holder, key in list(_places(root)):
        kept = holder[key]
        for value in ODD_VALUES:
            holder[key] = value
            yield json.dumps(root[0]).encode()
        holder[key] = kept


def damaged_json(samples):
    """Mostly well-formed, so that the damage gets past the decoder."""
    return st.one_of(_with_odd_values(samples), _with_odd_values(samples), spliced(samples, ODD_BYTES))


@contextlib.contextmanager
def processor_seconds(cap, what):
    """Not a measure of speed: linear work stays far below the cap, and quadratic work goes far past it."""

    def fail(*_):
        raise AssertionError(f"More than {cap} s of processor time: {what}")

    # It repeats, since an exception that is raised during garbage collection is dropped.
    before = signal.signal(signal.SIGVTALRM, fail)
    signal.setitimer(signal.ITIMER_VIRTUAL, cap, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def _kind(value):
    return float if type(value) is int else type(value)


def _places(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from _places(value)
