import { get, post, request, route } from "./request";

/** ssh may wait for a host, and thenq there may have to start. */
export const CONNECT_MS = 90_000;

export const baseApi = {
  catalog: () => get<Record<string, string>>("catalog"),
  connect: (machine: string) => request("POST", route`remotes/${machine}/connect`, {}, CONNECT_MS),
  hideWindow: (window: "main" | "quick") => post("window/hide", { window }),
  memory: () => get<Record<string, unknown>>("memory"),
  remember: (key: string, value: unknown) => request("PUT", `memory/${encodeURIComponent(key)}`, value),
  /** `null` goes back to the default. */
  setSetting: (key: string, value: unknown) => request("PATCH", "settings", { key, value }),
};
