"""Does an agent's last message wait for the user?"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Verdict:
    verdict: Literal["asks", "offers", "done"]
    sentence: str | None = None
