import type { LogEntry } from "@/api.gen";
import { get, post, route } from "@/base";

export const deliveryApi = {
  pause: (on: boolean) => post("pause", { on }),
  setAuto: (session: string, on: boolean) => post(route`sessions/${session}/auto`, { on }),
  log: (limit: number, session: string) => get<LogEntry[]>("log", { limit, session: session || undefined }),
};
