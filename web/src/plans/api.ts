import type { Plan, PlanItem, PlanPreview, Pool, StartedPlan } from "@/api.gen";
import { get, request, route, type Where } from "@/base";

/** Making the worktrees runs git and the user's hooks, which can take minutes. */
const SLOW_MS = 60 * 60_000;

/** For each open item, the `n` of those that it waits for. */
export type Order = number[][];

export interface NewPlan {
  directory: string;
  file?: string;
  text?: string;
  agents: number;
  preset?: string;
  verify: string | null;
  into: string | null;
  order: Order | null;
}

const post = <T>(path: string, body = {}) => request<T>("POST", path, body, SLOW_MS);

export const plansApi = {
  plans: (machine: Where) => get<Plan[]>("plans", { machine }),
  plan: (id: string) => get<Plan>(route`plans/${id}`),
  files: (directory: string) => get<string[]>("plans/files", { directory }),
  preview: (plan: NewPlan) => post<PlanPreview>("plans/preview", plan),
  start: (plan: NewPlan) => post<StartedPlan>("plans", plan),
  stop: (id: string) => post<Plan>(route`plans/${id}/stop`),
  goOn: (id: string) => post<Plan>(route`plans/${id}/run`),
  remove: (id: string) => request<{ kept: string[] }>("DELETE", route`plans/${id}`, undefined, SLOW_MS),
  act: (note: string, action: PlanItem["actions"][number]) => post<Plan>(route`plans/items/${note}/${action}`),
  pools: () => get<Pool[]>("pools"),
  join: (session: string) => post(route`sessions/${session}/pool`),
  leave: (session: string) => request("DELETE", route`sessions/${session}/pool`),
};
