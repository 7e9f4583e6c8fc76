"""Claude Code's status line command, which is the only place where it gives its cost and limits."""

import re
import shlex

import msgspec
from msgspec import Struct, field

from thenq.agents.shared.setup import MARK, Json, hook_line, is_ours, script_path
from thenq.core.sessions.gauges import Allowance, Gauges
from thenq.core.text import one_line

# The hook names under which the payload reaches us: beside the user's own status line, or instead of one.
WRAPPED, ALONE = "StatusLine", "OwnStatusLine"
_ORIGINAL = re.compile(rf"(?>.*?\| eval )(.*) # {MARK}$", re.S)
_PERIODS = {"five_hour": "5h", "seven_day": "7d"}


class _Section(Struct):
    display_name: str = ""
    level: str = ""
    used_percentage: float | None = None
    total_input_tokens: int | None = None
    total_cost_usd: float | None = None
    total_lines_added: int | None = None
    total_lines_removed: int | None = None
    resets_at: float | None = None


class _Payload(Struct):
    model: _Section = field(default_factory=_Section)
    effort: _Section | None = None
    cost: _Section = field(default_factory=_Section)
    context_window: _Section = field(default_factory=_Section)
    rate_limits: dict[str, _Section | None] | None = None


def gauges(data: bytes) -> Gauges:
    payload = msgspec.json.decode(data, type=_Payload)
    limits = ((name, (payload.rate_limits or {}).get(key)) for key, name in _PERIODS.items())
    return Gauges(
        model=one_line(payload.model.display_name, 60) or None,
        effort=one_line(payload.effort.level, 20) if payload.effort else None,
        context_percent=payload.context_window.used_percentage,
        context_tokens=payload.context_window.total_input_tokens,
        cost_usd=payload.cost.total_cost_usd,
        limits=tuple(
            Allowance(name, each.used_percentage or 0, each.resets_at if 0 < (each.resets_at or 0) < 1e11 else None)
            for name, each in limits
            if each is not None
        ),
        lines_added=payload.cost.total_lines_added,
        lines_removed=payload.cost.total_lines_removed,
    )


def wrap(settings: Json) -> None:
    entry = settings.get("statusLine") or {"type": "command"}
    if isinstance(entry, dict) and entry.get("type") == "command":
        original = _original(entry)
        command = _around(original) if original else hook_line("forward.sh", "claude", ALONE)
        settings["statusLine"] = entry | {"command": command}


def unwrap(settings: Json) -> None:
    if is_ours(entry := settings.get("statusLine", {})):
        if original := _original(entry):
            entry["command"] = original
        else:
            del settings["statusLine"]


def _original(entry: Json) -> str:
    command = str(entry.get("command", ""))
    if not is_ours(entry):
        return command
    match = _ORIGINAL.match(command)
    return shlex.split(match[1])[0] if match else ""


def _around(original: str) -> str:
    """The user's command stands in the line itself, so it goes on working when thenq is gone.

    The first test ends the loop that another wrapper would make by calling this line in turn.
    """
    forward = shlex.join(["sh", str(script_path("forward.sh")), "claude", WRAPPED])
    replay = 'printf %s "${thenq_input%.}"'
    return (
        '[ -z "$THENQ_STATUS_LINE" ] || exit 0; export THENQ_STATUS_LINE=1; thenq_input=$(cat; echo .); '
        f'({replay} | {forward} "$PPID") >/dev/null 2>&1 & {replay} | eval {shlex.quote(original)} # {MARK}'
    )
