import { useLayoutEffect, useState } from "preact/hooks";
import { canReach, type Where } from "@/base";

/** As `useFetched`, but a failure is for the page to show in place. */
export function useLatest<T>(machine: Where, ask: () => Promise<T>, cues: unknown[]): { answer?: T; error?: string } {
  const [state, setState] = useState<{ answer?: T; error?: string }>({});
  useLayoutEffect(() => {
    if (!canReach(machine)) return;
    let stale = false;
    ask().then(
      (answer) => stale || setState({ answer }),
      (failure: Error) => stale || setState(({ answer }) => ({ answer, error: failure.message })),
    );
    return () => {
      stale = true;
    };
  }, [canReach(machine), ...cues]);
  return state;
}
