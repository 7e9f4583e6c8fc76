import type { Plan } from "@/api.gen";
import { LOOKS } from "./looks";
import "./PlanBar.css";

const PARTS = ["landed", "skipped", "verifying", "running", "needs_you", "waiting"] as const;

/** The items' states in proportion. The summary beside it says the same in words. */
export function PlanBar({ plan }: { plan: Plan }) {
  return (
    <span class="plan-bar" aria-hidden="true">
      {PARTS.map((part) => {
        const flexGrow = plan.items.filter(({ state }) => state === part).length;
        return flexGrow > 0 && <span key={part} data-state={part} data-tone={LOOKS[part].tone} style={{ flexGrow }} />;
      })}
    </span>
  );
}
