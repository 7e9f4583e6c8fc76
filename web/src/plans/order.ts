// What follows from an order, in which item `n` is at index `n - 1`.

import type { Order } from "./api";

/** The items in steps: each stands one step after the last that it waits for. Those of a step can run side by side. */
export function stepsOf(order: Order): number[][] {
  const depths = new Map<number, number>();
  function depthOf(n: number): number {
    if (!depths.has(n)) {
      // Set first, so that even a circle ends.
      depths.set(n, 0);
      depths.set(n, Math.max(-1, ...(order[n - 1] ?? []).map(depthOf)) + 1);
    }
    return depths.get(n) ?? 0;
  }
  const steps: number[][] = [];
  for (let n = 1; n <= order.length; n++) steps[depthOf(n)] = [...(steps[depthOf(n)] ?? []), n];
  return steps.filter(Boolean);
}

/** The item and all that wait for it, however indirectly. It cannot wait for any of these. */
export function followersOf(order: Order, n: number): Set<number> {
  const found = new Set([n]);
  // A set's loop also visits what is added on the way.
  for (const each of found) {
    for (const [index, after] of order.entries()) if (after.includes(each)) found.add(index + 1);
  }
  return found;
}

/** Such as "1, 2, 5–9". */
export function ranges(numbers: number[]): string {
  const runs: number[][] = [];
  for (const n of [...numbers].sort((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last?.at(-1) === n - 1) last.push(n);
    else runs.push([n]);
  }
  return runs.map((run) => (run.length > 2 ? `${run[0]}–${run.at(-1)}` : run.join(", "))).join(", ");
}
