import type { Check, LogEntry, Note, SettingsPage } from "@/api.gen";
import { get, post, request } from "@/base/request";

export const pageApi = {
  settings: () => get<SettingsPage>("settings"),
  /** `null` goes back to the default. */
  set: (key: string, value: unknown) => request("PATCH", "settings", { key, value }),
  open: (file: "settings" | "queue") => post(`open/${file}`),
  checks: () => get<Check[]>("checks"),
  fix: (name: string) => post(`checks/${encodeURIComponent(name)}/fix`),
  log: (limit: number, session: string) => get<LogEntry[]>("log", { limit, session: session || undefined }),
  search: (words: string, limit: number) => get<Note[]>("search", { q: words, limit }),
  placeTab: (session: string, position: number) => post(`sessions/${session}/position`, { position }),
};
