import { get, post, request } from "./request";

export const baseApi = {
  catalog: () => get<Record<string, string>>("catalog"),
  hideWindow: (window: "main" | "quick") => post("window/hide", { window }),
  memory: () => get<Record<string, unknown>>("memory"),
  remember: (key: string, value: unknown) => request("PUT", `memory/${encodeURIComponent(key)}`, value),
  /** `null` goes back to the default. */
  setSetting: (key: string, value: unknown) => request("PATCH", "settings", { key, value }),
};
