import type { Check, SettingsPage } from "@/api.gen";
import { get, post } from "@/base";

export const setupApi = {
  settings: () => get<SettingsPage>("settings"),
  open: (file: "settings" | "queue") => post(`open/${file}`),
  checks: () => get<Check[]>("checks"),
  fix: (name: string) => post(`checks/${encodeURIComponent(name)}/fix`),
};
