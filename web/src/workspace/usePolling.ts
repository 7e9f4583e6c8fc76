import { useEffect } from "preact/hooks";
import { online } from "@/base";

/** Polls at once and then after each pause, while the page is in sight. `poll` must not reject. */
export function usePolling(poll: () => Promise<unknown>, pauseMs: number): void {
  useEffect(() => {
    let timer: number | undefined;
    let current = true;
    async function round(first = false) {
      if (online.peek() && (first || !document.hidden)) await poll();
      if (current) timer = window.setTimeout(round, pauseMs);
    }
    round(true);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, []);
}
