"""An agent's Markdown as HTML that is safe to show: no raw HTML, no images, and links to the web only."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@lru_cache(maxsize=64)
def as_html(text: str) -> str:
    return str(_renderer().render(text))


@cache
def _renderer() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class WebLinksOnly(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return url.lower().startswith(("https://", "http://"))

    return WebLinksOnly("js-default", {"maxNesting": 20}).disable("image")
