"""Edits of a TODO.md: text in, text out. Every other byte stays. A section is good for one edit, since lines move."""

import re
from typing import get_args

from thenq.core.workspace import todo
from thenq.core.workspace.todo import BOM, DISABLED, MARKER, TOP, WAIT, Message, Remark, Section, lines_of

KEPT_MESSAGES = 25
_REMARK = re.compile(rf" \((?:{'|'.join(get_args(Remark))})\)")


def with_section(text: str, label: str, uuid: str) -> str:
    """At the end of `# Claude`, which is added if need be, but never into what may be a draft."""
    lines = lines_of(text)
    top = next((index for index, line in enumerate(lines) if line.rstrip() == TOP), None)
    later = range(len(lines) if top is None else top + 1, len(lines))
    at = next((index for index in later if lines[index].startswith("# ")), len(lines))
    drafting = [section.line for section in todo.sections(text) if section.wait is not None and section.line < at]
    if drafting and at < len(lines):
        at = drafting[-1]
    # A label must not read as a state.
    title = " ".join(label.split()).replace("[", "(").replace("]", ")") or "Session"
    before = [""] if at and lines[at - 1].strip() else []
    new = [*before, *([TOP] if top is None else []), f"## {title}", f"> uuid={uuid}", WAIT]
    return _with_lines(text, at, at, [*new, ""] if at < len(lines) else new)


def with_wait(text: str, section: Section) -> str:
    """With a line to type in below it."""
    lines = lines_of(text)
    if section.wait is None:
        at = _end_of_text(lines, section.line, section.end)
        return _with_lines(text, at, at, [WAIT, ""] if at == section.end < len(lines) else [WAIT])
    if section.wait + 1 < section.end:
        return text
    return _with_lines(text, section.end, section.end, [""] if section.end < len(lines) else [])


def with_key(text: str, section: Section, key: str, value: str) -> str:
    if key in section.keys:
        return _with_line(text, section.keys[key], f"> {key}={value}")
    # Older versions of jc need the uuid first.
    at = 1 + (section.line if key == "uuid" else section.keys.get("uuid", section.line))
    return _with_lines(text, at, at, [f"> {key}={value}"])


def with_disabled(text: str, section: Section, on: bool) -> str:
    if on == section.disabled:
        return text
    title = _content(lines_of(text)[section.line])[3:]
    return _with_line(text, section.line, f"## [D] {title}" if on else f"## {DISABLED.sub('', title, 1)}")


def with_draft_filed(text: str, section: Section, number: int, marker: str | None = None) -> str:
    """WAIT moves below the draft. With a `marker`, the time that the draft begins with goes."""
    assert section.wait is not None
    lines = lines_of(text)
    end = _end_of_text(lines, section.wait, section.end)
    draft = lines[section.wait + 1 : end]
    if marker is not None:
        first = next(index for index, line in enumerate(draft) if line.strip())
        rest = MARKER.sub("", draft[first], 1).lstrip(" \t")
        draft[first] = rest if rest.strip() else ""
    text = _with_lines(text, end, end, [WAIT, ""] if end == section.end < len(lines) else [WAIT])
    body = todo.escaped("".join(draft))
    text = _spliced(text, section.wait + 1, end, body if body.endswith("\n") else body + _line_end(lines, end))
    return _with_line(text, section.wait, f"### Message {number}{_marked(marker)}")


def outdated(section: Section) -> tuple[Message, ...]:
    """The newest messages stay, and all from the first that is still scheduled."""
    old = section.messages[:-KEPT_MESSAGES]
    return old[: next((index for index, message in enumerate(old) if message.marker is not None), None)]


def trimmed(text: str, section: Section) -> str:
    old = outdated(section)
    return _spliced(text, old[0].line, old[-1].end, "") if old else text


def with_marker(text: str, message: Message, marker: str | None) -> str:
    heading = _content(lines_of(text)[message.line])
    return _with_line(text, message.line, MARKER.sub(_marked(marker), heading, 1))


def with_remark(text: str, message: Message, remark: Remark | None) -> str:
    heading = _REMARK.sub("", _content(lines_of(text)[message.line]))
    return _with_line(text, message.line, heading if remark is None else f"{heading} ({remark})")


def with_body(text: str, message: Message, body: str) -> str:
    end = _end_of_text(lines_of(text), message.line, message.end)
    return _with_lines(text, message.line + 1, end, todo.escaped(body).split("\n"))


def _marked(marker: str | None) -> str:
    return "" if marker is None else f" @jc({marker})"


def _end_of_text(lines: list[str], heading: int, end: int) -> int:
    return next(index + 1 for index in reversed(range(heading, end)) if lines[index].strip())


def _content(line: str) -> str:
    return line.rstrip("\r\n")


def _line_end(lines: list[str], at: int) -> str:
    """That of the nearest line above."""
    above = next((line for line in reversed(lines[:at]) if line.endswith("\n")), "")
    return "\r\n" if above.endswith("\r\n") else "\n"


def _with_line(text: str, at: int, content: str) -> str:
    line = lines_of(text)[at]
    return _spliced(text, at, at + 1, content + line[len(_content(line)) :])


def _with_lines(text: str, start: int, end: int, new: list[str]) -> str:
    lines = lines_of(text)
    ending = _line_end(lines, start)
    opening = ending if start and not lines[start - 1].endswith("\n") else ""
    return _spliced(text, start, end, opening + "".join(line + ending for line in new))


def _spliced(text: str, start: int, end: int, new: str) -> str:
    lines = lines_of(text)
    return "".join([BOM if text.startswith(BOM) else "", *lines[:start], new, *lines[end:]])
