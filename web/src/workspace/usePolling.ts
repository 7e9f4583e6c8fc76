import { useEffect, useRef } from "preact/hooks";
import { canReach, isAway, online } from "@/base";
import { useMachine } from "@/ui";

/** Polls at once and then after each pause, while the page is in sight and its machine in reach. `poll` must not reject. */
export function usePolling(poll: () => Promise<unknown>, pauseMs: number): void {
  const machine = useMachine();
  const begun = useRef(false);
  useEffect(() => {
    let timer: number | undefined;
    let current = true;
    async function round(first = false) {
      // The very first is refused with the reason, which is better than an empty pane.
      const isDue = begun.current ? canReach(machine) && (first || !document.hidden) : online.peek();
      begun.current = true;
      if (isDue) await poll();
      if (current) timer = window.setTimeout(round, pauseMs);
    }
    round(true);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [isAway(machine)]);
}
