import type { Plan, PlanItem, PlanPreview, Pool, StartedPlan } from "@/api.gen";
import { get, request } from "@/base";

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

const post = <T>(route: string, body = {}) => request<T>("POST", route, body, SLOW_MS);

export const plansApi = {
  plans: () => get<Plan[]>("plans"),
  plan: (id: string) => get<Plan>(`plans/${id}`),
  files: (directory: string) => get<string[]>("plans/files", { directory }),
  preview: (plan: NewPlan) => post<PlanPreview>("plans/preview", plan),
  start: (plan: NewPlan) => post<StartedPlan>("plans", plan),
  stop: (id: string) => post<Plan>(`plans/${id}/stop`),
  goOn: (id: string) => post<Plan>(`plans/${id}/run`),
  remove: (id: string) => request<{ kept: string[] }>("DELETE", `plans/${id}`, undefined, SLOW_MS),
  act: (note: string, action: PlanItem["actions"][number]) => post<Plan>(`plans/items/${note}/${action}`),
  pools: () => get<Pool[]>("pools"),
  join: (session: string) => post(`sessions/${session}/pool`),
  leave: (session: string) => request("DELETE", `sessions/${session}/pool`),
};
