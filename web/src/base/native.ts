// The page inside thenq's own window. The window pushes onto `thenqInbox` and then fires a bare "thenq" event.

import { baseApi } from "./api";
import { attempt } from "./toasts";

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

type Handler = (message: NativeMessage) => void;

/** Each handler, with the type of message that it is limited to. */
const handlers = new Map<Handler, NativeMessage["type"] | undefined>();

function drain(): void {
  for (const message of window.thenqInbox?.splice(0) ?? []) {
    const takers = [...handlers].filter(([, type]) => (type ?? message.type) === message.type);
    for (const [handler] of takers) handler(message);
    if (takers.length === 0) window.thenqInbox?.push(message);
  }
}

/** A message waits until there is a handler for it. Returns the way to stop. */
export function onNative(handler: Handler, only?: NativeMessage["type"]): () => void {
  handlers.set(handler, only);
  addEventListener("thenq", drain);
  queueMicrotask(drain);
  return () => void handlers.delete(handler);
}

/** Does nothing in a browser. */
export function hideWindow(): void {
  if (isNative) attempt(baseApi.hideWindow(isQuick ? "quick" : "main"));
}
