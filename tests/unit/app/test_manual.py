"""The Markdown pages lead where they say: their links, their anchors and the repository's paths that they name."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[3]
MANUAL = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
PAGES = [*MANUAL, *sorted(ROOT.glob("tests/fixtures/*.md"))]
# A page may name a path from any of these.
BASES = (ROOT, ROOT / "backend/thenq", ROOT / "tests")
# These are git's or the user's, or appear only after a build.
NOT_CHECKED_IN = (".git", ".cache", "dist")
PLACEHOLDER = re.compile(r"\b(ID|NAME|CODE|SUBJECT)\b")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@cache
def tokens(page):
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def anchors(page):
    """As GitHub makes them. A repeated heading gets a number, which moves when a page is edited, so none is linked."""
    found = tokens(page)
    headings = (found[place + 1].content for place, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative link and picture."""
    addresses = (token.attrs.get("href") or token.attrs.get("src") for token in tokens(page))
    return [
        ((page.parent / unquote(address.path)).resolve() if address.path else page, unquote(address.fragment))
        for address in map(urlsplit, filter(None, addresses))
        if not address.scheme
    ]


def named_paths(page):
    """The words in backticks and code blocks that begin with one of the repository's folders."""
    code = " ".join(token.content for token in tokens(page) if token.type in ("code_inline", "fence"))
    words = re.findall(r"(?<!\S)(\.?\w[\w-]*)/([\w.*/-]*)", code)
    return [
        f"{folder}/{rest}".rstrip("/.")
        for folder, rest in words
        if folder not in NOT_CHECKED_IN and any((base / folder).is_dir() for base in BASES)
    ]


def exists(path):
    """A module may be named without its `.py`."""
    pattern = PLACEHOLDER.sub("*", path)
    return any(any(base.glob(pattern + suffix)) for base in BASES for suffix in ("", ".py"))


@each_page
def test_links_and_anchors_resolve(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors(target))
    ]
    assert broken == []


@each_page
def test_named_paths_exist(page):
    assert [path for path in named_paths(page) if not exists(path)] == []


def test_every_page_and_picture_is_reached_from_the_readme():
    reached, to_read = set(), [ROOT / "README.md"]
    while to_read:
        if (page := to_read.pop()) not in reached:
            reached.add(page)
            to_read += [target for target, _ in links(page)] if page in PAGES else []
    assert {*MANUAL, *ROOT.glob("docs/images/*")} - reached == set()
