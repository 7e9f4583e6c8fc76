import { batch, computed, signal } from "@preact/signals";
import type { Plan, PlanItem, Pool } from "@/api.gen";
import { waiting } from "@/attention/state";
import { inUrl, showPage } from "@/base";

/** Newest first. Null until they have been fetched. */
export const plans = signal<Plan[] | null>(null);
export const pools = signal<Pool[]>([]);

/** The plan that the page `board` shows. */
export const planShown = signal(inUrl("plan"));

export const unfinishedPlans = computed(() => (plans.value ?? []).filter(({ state }) => state !== "done"));

export function openBoard(id: string): void {
  batch(() => {
    planShown.value = id;
    showPage("board");
  });
}

/** One that is new goes first. */
export function updatePlan(plan: Plan): void {
  const all = plans.peek() ?? [];
  const isKnown = all.some(({ id }) => id === plan.id);
  plans.value = isKnown ? all.map((each) => (each.id === plan.id ? plan : each)) : [plan, ...all];
}

/** An item whose agent waits for the user is in Needs you already, through its session. */
export const stuckItems = ({ items }: Plan): PlanItem[] =>
  items.filter(({ state, trouble }) => state === "needs_you" && trouble !== "agent");

export const needyPlans = computed(() =>
  (plans.value ?? []).filter((plan) => stuckItems(plan).length > 0 || plan.problem),
);

/** What the plans add to the sessions' count. An item that was cut short and its stopped agent are one thing. */
export const planNeedCount = computed(() => {
  const counted = new Set<string | null>(waiting.value.map(({ id }) => id));
  const items = needyPlans.value
    .flatMap(stuckItems)
    .filter(({ trouble, session }) => trouble !== "cut_short" || !counted.has(session));
  return items.length + needyPlans.value.filter(({ problem }) => problem).length;
});
