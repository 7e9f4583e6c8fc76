import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import "./Chip.css";

interface Props {
  /** What the value is. */
  hint: string;
  icon?: LucideIcon;
  /** Draws a gauge, which turns to a warning as it fills. */
  percent?: number | null;
  children: ComponentChildren;
}

export const WARN_AT = 80;
const ALARM_AT = 95;

function toneAt(percent: number): string {
  if (percent >= ALARM_AT) return "danger";
  return percent >= WARN_AT ? "attention" : "neutral";
}

/** One short fact, as an item of a `.chips` list. */
export function Chip({ hint, icon: Icon, percent, children }: Props) {
  return (
    <li class="chip" title={hint} data-tone={toneAt(percent ?? 0)}>
      {Icon && <Icon role="img" aria-label={hint} />}
      {typeof percent === "number" && <span class="gauge" style={{ "--filled": `${percent}%` }} />}
      <bdi class="ellipsis">{children}</bdi>
    </li>
  );
}
