// The page inside thenq's own window. The window pushes onto `thenqInbox` and then fires a bare "thenq" event.
import { api } from "./api";
import { attempt } from "./state/toasts";

export type NativeMessage =
  | { type: "open"; tab: string | null; page?: "settings" | "log" }
  | { type: "quick"; tab: string | null }
  | { type: "drop"; quoted: string[] };

declare global {
  interface Window {
    thenqInbox?: NativeMessage[];
  }
}

// Read once: the page rewrites its address later.
const mode = location.hash.slice(1).split("&")[0];
export const isNative = mode === "native" || mode === "native-quick";
export const isQuick = mode === "quick" || mode === "native-quick";

const handlers = new Set<(message: NativeMessage) => void>();

function drain(): void {
  for (const message of window.thenqInbox?.splice(0) ?? []) {
    for (const handler of handlers) handler(message);
  }
}

/** Messages that came early go to the handlers that are added in the same task as the first. Returns the way to stop. */
export function onNative(handler: (message: NativeMessage) => void): () => void {
  handlers.add(handler);
  addEventListener("thenq", drain);
  queueMicrotask(drain);
  return () => void handlers.delete(handler);
}

/** Does nothing in a browser. */
export function hideWindow(): void {
  if (isNative) attempt(api.hideWindow(isQuick ? "quick" : "main"));
}
