import { useEffect, useState } from "preact/hooks";
import { attempt } from "@/base";
import { useReach } from "./machines/OnMachine";

/** Asks again whenever a cue changes or its machine comes back. The last answer stays until the next one. */
export function useFetched<T>(ask: () => Promise<T>, cues: unknown[]): [T | undefined, () => void] {
  const [answer, setAnswer] = useState<T>();
  const [round, setRound] = useState(0);
  const reach = useReach();
  useEffect(() => {
    let stale = false;
    if (reach) attempt(ask().then((found) => stale || setAnswer(found)));
    return () => {
      stale = true;
    };
  }, [reach, round, ...cues]);
  return [answer, () => setRound((last) => last + 1)];
}
