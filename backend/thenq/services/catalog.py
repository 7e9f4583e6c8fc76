"""The strings that the page, the tray and the CLI share."""

import re
from collections.abc import Mapping
from functools import cache

import msgspec

from thenq.system import paths


@cache
def english() -> dict[str, str]:
    return msgspec.json.decode((paths.shipped("locales") / "en.json").read_bytes(), type=dict[str, str])


def fill(template: str, values: Mapping[str, object]) -> str:
    return re.sub(r"\{(\w+)\}", lambda match: str(values.get(match[1], match[0])), template)
