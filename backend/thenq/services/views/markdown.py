"""An agent's Markdown as HTML that is safe to show: no raw HTML, no images, and links to the web only."""

import html
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from thenq.core import markdown_tables

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_CHARS = 100_000


@lru_cache(maxsize=64)
def as_html(text: str) -> str:
    if len(text) > MAX_CHARS or markdown_tables.has_too_many_cells(text):
        return f"<pre>{html.escape(text)}</pre>"
    return str(_renderer().render(text))


@cache
def _renderer() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class WebLinksOnly(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return url.lower().startswith(("https://", "http://"))

    # Each use of a reference would repeat its address, however long that is.
    return WebLinksOnly("js-default", {"maxNesting": 20}).disable(["image", "reference"])
