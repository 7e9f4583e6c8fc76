"""What an agent says of its own model, context, cost and limits."""

from msgspec import Struct


class Allowance(Struct, frozen=True):
    # Its period, such as "5h".
    name: str
    percent: float
    resets_at: float | None = None


class Gauges(Struct, frozen=True, kw_only=True, omit_defaults=True):
    model: str | None = None
    effort: str | None = None
    context_percent: float | None = None
    context_tokens: int | None = None
    cost_usd: float | None = None
    limits: tuple[Allowance, ...] = ()
    lines_added: int | None = None
    lines_removed: int | None = None

    @property
    def line(self) -> str:
        context = None if self.context_percent is None else f"context {self.context_percent:.0f}%"
        cost = f"${self.cost_usd:.2f}" if self.cost_usd else None
        limits = (f"{limit.name} {limit.percent:.0f}%" for limit in self.limits)
        return " · ".join(filter(None, [self.model, context, cost, *limits]))
