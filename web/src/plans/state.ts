import { batch, computed, signal } from "@preact/signals";
import type { Plan, PlanItem, Pool } from "@/api.gen";
import { waiting } from "@/attention/state";
import { everywhere, inUrl, machineOf, showPage, type Where } from "@/base";
import type { Part } from "@/ui";

const fetched = signal(new Map<Where, Part<Plan[]>>());
export const planParts = computed(() => everywhere.value.map((machine) => fetched.value.get(machine) ?? { machine }));

const startOf = ({ started_at }: Plan) => Date.parse(started_at) || 0;

/** Of all machines, newest first. Null until one has answered. */
export const plans = computed(() => {
  const lists = planParts.value.flatMap(({ answer }) => (answer ? [answer] : []));
  return lists.length > 1 ? lists.flat().sort((a, b) => startOf(b) - startOf(a)) : (lists[0] ?? null);
});

/** After an error the last answer stays. */
export function setPlans(machine: Where, news: { answer: Plan[] } | { error: string }): void {
  fetched.value = new Map(fetched.peek()).set(machine, {
    machine,
    answer: fetched.peek().get(machine)?.answer,
    ...news,
  });
}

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
  const machine = machineOf(plan.directory);
  const all = fetched.peek().get(machine)?.answer ?? [];
  const isKnown = all.some(({ id }) => id === plan.id);
  setPlans(machine, { answer: isKnown ? all.map((each) => (each.id === plan.id ? plan : each)) : [plan, ...all] });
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
