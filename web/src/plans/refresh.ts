// The feed only names the plan or the pool that has changed. This fetches it: one at a time, and a few a second.

import { effect, signal } from "@preact/signals";
import { online } from "@/base";
import { plansApi } from "./api";
import { plans, pools, updatePlan } from "./state";

const PAUSE_MS = 250;
const RETRY_MS = 3000;
const [PLANS, POOLS, PLAN] = ["plans", "pools", "plan:"];

/** In the order in which they have changed, so that a busy plan cannot starve another. */
const stale = signal<string[]>([]);
const fetching = signal(false);

function markStale(...names: string[]): void {
  stale.value = [...new Set([...stale.peek(), ...names])];
}

/** `tab` is `plan:ID` or `pool:DIRECTORY`. */
export const sharedChanged = (tab: string): void => markStale(tab.startsWith(PLAN) ? tab : POOLS);
export const allSharedChanged = (): void => markStale(PLANS, POOLS);

async function fetchAgain(name: string): Promise<void> {
  const id = name.slice(PLAN.length);
  if (name === POOLS) pools.value = await plansApi.pools();
  // Only the list has a new plan's place, and tells a plan that is gone from a request that failed.
  else if (name === PLANS || !plans.peek()?.some((plan) => plan.id === id)) plans.value = await plansApi.plans();
  else await plansApi.plan(id).then(updatePlan, () => markStale(PLANS));
}

async function fetchFirst(name: string, rest: string[]): Promise<void> {
  fetching.value = true;
  stale.value = rest;
  const failed = await fetchAgain(name).then(
    () => false,
    () => true,
  );
  if (failed) markStale(name);
  await new Promise((resolve) => setTimeout(resolve, failed ? RETRY_MS : PAUSE_MS));
  fetching.value = false;
}

export function followPlans(): void {
  effect(() => {
    const [name, ...rest] = stale.value;
    if (name && online.value && !fetching.value) fetchFirst(name, rest);
  });
}
