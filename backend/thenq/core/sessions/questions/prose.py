"""Markdown in, the agent's own sentences out: no code, tables, links' addresses or quotations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.utils import EnvType

from thenq.core import markdown_tables
from thenq.core.sessions.questions.patterns import fold

# A longer message is read at its two ends, which bounds the parser's time on any input.
HEAD_CHARS = 4_000
TAIL_CHARS = 16_000

_INLINE = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
# Inline parsing costs as much as the rest, so it is done apart: only for prose with more than code, bold and links.
_BLOCKS, _BLOCKS_BUT_TABLES = (
    MarkdownIt("commonmark", {"html": False}).enable(more).disable(["inline", "text_join", "lheading"])
    for more in (["table"], [])
)
# A table's rows are slow to parse and never read.
_TABLE_ROWS = re.compile(r"^(\|.*\n\|[ :|-]++\r?\n)(?:\|.*\n)++", re.MULTILINE)
_CODE_SPAN = re.compile(r"`(?<!``)([^` \n][^`\n]*+)`(?!`)")
_PLAIN_LINK = re.compile(r"(?<![!\\])\[([^\[\]\n]++)\]\([^\s()`]++\)")
_OTHER_MARKUP = re.compile(r"\\|`|\*|_(?<![^\W_]_)|~~|\][(\[]|<[\w/]|&#?\w++;")
_MASK = "\ufffc"
_FENCE = re.compile(r"^ {0,3}(`{3,}|~{3,})(.*)", re.MULTILINE)
_LIST_MARKERS = re.compile(r"^(?:[ \t]*+(?:[-*+]|\d{1,9}[.)])[ \t])++", re.MULTILINE)
_DEEPEST_ITEM = " " * 16 + "- "
_MARKUP = re.compile(r"\*\*|</?(?:sub|sup|b|i|em|strong|p|br|details|summary|kbd|[a-z]++_[a-z_]++) ?/?>")
# These two look at the first character before anything else, which is faster.
_NOT_SPOKEN = re.compile(
    r"""(?=[hw"“„«「『'‘\[(?])(?:(?:https?://|www\.)[!-~]*[\w/=]
    | (?<!\d)"[^"]{1,300}" | “[^“”]{1,300}” | „[^„“”"]{1,300}[“”"] | «[^«»]{1,300}» | 「[^「」]{1,300}」
    | 『[^『』]{1,300}』 | (?<!\w)['‘](?:[^'‘’]|(?<=\w)['’](?=\w)){1,200}(?<=\S)['’](?!\w)
    | [\[(]\?[\])] | (?<=\s)\?\?(?=\s) | (?<=\s)\?(?=\s[^\s:]{1,40}\s:\s))""",
    re.VERBOSE | re.ASCII,
)
_SENTENCE_END = re.compile(
    r"""[。！？.!?](?:(?<=[。！？])[。！？]*[)）]?
    | (?<![.!?].)(?<!\b[ei]\.[ge].)(?<!\bvs.)(?<!^\d.)[.!?]*+\)?(?=\s|$|[^\x00-\u024f\ufffc]))""",
    re.VERBOSE,
)
_MASKS = re.compile(f"{_MASK}+")
_QUESTION_MARK = re.compile(r"[?？][!！]*[)）]?$")
# "Tests pass? ✅" is a line of a checklist.
_TICKED_OFF = re.compile(r"[?？](?= ?[✅❌✓✔✗✘])")
_BULLET = re.compile(r"[・•●]|\(?(?:[A-Da-d]|\d)[).、）]\s")
_SECOND_LETTER = re.compile(r"\(?[Bb][).）:：]")
_DECORATION = re.compile(rf"^(?:[^\w¿{_MASK}]|\[[^\]]{{0,12}}\]|\(?[a-d\d][).] )+")
_BOLD_LINE = re.compile(r"\W{0,4}(\*\*|__)(?:(?!\1).)+\1\W{0,4}")

Role = Literal["paragraph", "heading", "item"]


@dataclass(frozen=True)
class Sentence:
    text: str
    """As the user reads it."""
    spoken: str
    """The same, with code, addresses and quotations masked."""
    folded: str
    line: int
    role: Role
    follows_block: bool
    """Code, a table or a quotation stands right above its line."""

    @property
    def has_question_mark(self) -> bool:
        return _QUESTION_MARK.search(self.spoken) is not None

    @property
    def is_lettered(self) -> bool:
        """Options get letters, where steps get numbers. It takes a "b)" to show that."""
        return _SECOND_LETTER.match(self.spoken) is not None

    @property
    def opens_with_code(self) -> bool:
        return self.spoken.startswith(_MASK)


def sentences(markdown: str) -> list[Sentence]:
    found = []
    lines = (
        line for part in _ends(markdown.removeprefix("\ufeff")) for line in _lines(_shallow(_without_stray_fence(part)))
    )
    for number, (text, masked, role, follows_block) in enumerate(lines):
        masked = _NOT_SPOKEN.sub(lambda match: _MASK * len(match[0]), masked)
        if role == "item":
            masked = _TICKED_OFF.sub(":", masked)
        start = 0
        for end in [*(match.end() for match in _SENTENCE_END.finditer(masked)), len(masked)]:
            spoken = _MASKS.sub(_MASK, masked[start:end]).strip()
            if folded := _DECORATION.sub("", " ".join(fold(spoken).split())):
                found.append(Sentence(text[start:end].strip(), spoken, folded, number, role, follows_block))
            start = end
    return found


def _ends(markdown: str) -> list[str]:
    if len(markdown) <= HEAD_CHARS + TAIL_CHARS:
        return [markdown]
    cut = len(markdown) - TAIL_CHARS
    cut = markdown.find("\n", cut, cut + HEAD_CHARS) + 1 or cut
    head = markdown[: markdown.rfind("\n", 0, HEAD_CHARS) + 1 or HEAD_CHARS]
    return [head, f"{_open_fence(markdown[:cut])}\n{markdown[cut:]}"]


def _open_fence(markdown: str) -> str:
    """The fence that is still open at the end, so that code after a cut is not read as prose."""
    fence = ""
    for marks, rest in _FENCE.findall(markdown):
        if not fence:
            fence = "" if marks[0] in rest else marks
        elif marks.startswith(fence) and not rest.strip():
            fence = ""
    return fence


def _without_stray_fence(markdown: str) -> str:
    """A fence inside a fence ends it early, and the outer one's end then hides the rest of the message as code."""
    fences = list(_FENCE.finditer(markdown))
    if len(fences) < 4 or fences[-1][2].strip() or _open_fence(markdown[: fences[-1].start()]):
        return markdown
    return markdown[: fences[-1].start()] + markdown[fences[-1].end() :]


def _shallow(markdown: str) -> str:
    """The parser drops all that follows a list nested ten deep."""
    return _LIST_MARKERS.sub(lambda match: min(match[0], _DEEPEST_ITEM, key=lambda s: len(s.expandtabs(4))), markdown)


def _lines(markdown: str) -> Iterator[tuple[str, str, Role, bool]]:
    """Each line of prose as text, and as text of the same length with its code masked."""
    markdown = _TABLE_ROWS.sub(r"\1", markdown)
    source = re.split(r"\r\n?|\n", markdown)
    inside: list[str] = []
    follows_block = False
    references: EnvType = {}
    parser = _BLOCKS_BUT_TABLES if markdown_tables.has_too_many_cells(markdown) else _BLOCKS
    for token in parser.parse(markdown, references):
        follows_block |= token.type in ("fence", "code_block", "table_open", "blockquote_open")
        if token.nesting > 0:
            inside.append(token.tag)
        elif token.nesting < 0:
            inside.pop()
        elif token.type == "inline" and token.map:
            # Markdown lets a table, a quotation or a list swallow the line right below it. Agents don't mean that.
            first, end = token.map
            if "table" in inside and "|" in source[first]:
                continue
            written = token.content.split("\n")
            for offset, text, masked in _inline_lines(token.content, references):
                swallowed = offset > 0 and source[min(first + offset, end - 1)][:1] not in " \t>"
                is_bold = _BOLD_LINE.fullmatch(written[min(offset, len(written) - 1)])
                # A question in bold is quoted only to make it stand out.
                if "blockquote" in inside and not swallowed and not (is_bold and _QUESTION_MARK.search(masked)):
                    continue
                role: Role = "paragraph"
                if ("li" in inside and not swallowed) or _BULLET.match(text):
                    role = "item"
                elif inside[-1].startswith("h") or is_bold:
                    role = "heading"
                yield text, masked, role, follows_block
                follows_block = False


def _inline_rows(content: str, references: EnvType) -> list[tuple[str, str]]:
    parts = _CODE_SPAN.split(content)
    parts[::2] = [_PLAIN_LINK.sub(r"\1", words).replace("**", "") for words in parts[::2]]
    masked = "".join(_MASK * len(part) if i % 2 else part for i, part in enumerate(parts))
    if not _OTHER_MARKUP.search(masked):
        pairs = zip("".join(parts).split("\n"), masked.split("\n"), strict=True)
        return [(text[len(row) - len(row.lstrip()) : len(row.rstrip())], row.strip()) for text, row in pairs]
    rows: list[list[tuple[str, str]]] = [[]]
    for child in _INLINE.parseInline(content, references)[0].children or []:
        if child.type in ("softbreak", "hardbreak"):
            rows.append([])
        elif child.type == "code_inline":
            rows[-1].append((child.content, _MASK * len(child.content)))
        elif child.type == "text":
            plain = _MARKUP.sub("", child.content)
            rows[-1].append((plain, plain))
    return [("".join(part[0] for part in row), "".join(part[1] for part in row)) for row in rows]


def _inline_lines(content: str, references: EnvType) -> list[tuple[int, str, str]]:
    lines: list[tuple[int, str, str]] = []
    for offset, (text, masked) in enumerate(_inline_rows(content, references)):
        # A line break ends a sentence, unless the text was plainly wrapped.
        if lines and masked[:1].islower() and len(lines[-1][1]) > 50 and not _BULLET.match(text):
            first, text_above, masked_above = lines.pop()
            lines.append((first, f"{text_above} {text}", f"{masked_above} {masked}"))
        else:
            lines.append((offset, text, masked))
    return lines
