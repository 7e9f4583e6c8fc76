import { commandById, hintOf, pageId, t } from "@/base";
import { SideEntry } from "@/ui";
import { LOOKS } from "./looks";
import { plans, unfinishedPlans } from "./state";
import "./PlansEntry.css";

const PAGES = ["plans", "run", "board"];

/** With how far the unfinished plans have come. */
export function PlansEntry() {
  const { icon, run } = commandById("page.plans") ?? {};
  const unfinished = unfinishedPlans.value;
  const items = unfinished.flatMap((plan) => plan.items);
  const state = (["needs_you", "running"] as const).find((each) => unfinished.some((plan) => plan.state === each));
  return (
    <SideEntry
      name={plans.value?.length ? "plans" : "no-plans"}
      icon={icon}
      label={t("plans.title")}
      title={hintOf("page.plans")}
      tone={state && LOOKS[state].tone}
      aria-current={PAGES.includes(pageId.value ?? "") ? "page" : undefined}
      onClick={run}
    >
      {items.length > 0 && (
        <span class="plans-count hint" role="img" aria-label={unfinished.map(({ summary }) => summary).join("; ")}>
          {items.filter((item) => item.state === "landed").length}/{items.length}
        </span>
      )}
    </SideEntry>
  );
}
