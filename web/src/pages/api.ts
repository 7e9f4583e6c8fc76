import { request } from "../api";
import type { Check, LogEntry, Note, SettingsPage } from "../api.gen";

export const pageApi = {
  settings: () => request<SettingsPage>("GET", "settings"),
  /** `null` goes back to the default. */
  set: (key: string, value: unknown) => request("PATCH", "settings", { key, value }),
  open: (file: "settings" | "queue") => request("POST", `open/${file}`, {}),
  checks: () => request<Check[]>("GET", "checks"),
  fix: (name: string) => request("POST", `checks/${encodeURIComponent(name)}/fix`, {}),
  log: (limit: number, session: string) =>
    request<LogEntry[]>("GET", `log?limit=${limit}${session && `&session=${session}`}`),
  search: (words: string, limit: number) =>
    request<Note[]>("GET", `search?q=${encodeURIComponent(words)}&limit=${limit}`),
  placeTab: (session: string, position: number) => request("POST", `sessions/${session}/position`, { position }),
};
