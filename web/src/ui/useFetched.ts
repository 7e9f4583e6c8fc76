import { useEffect, useState } from "preact/hooks";
import { attempt, online } from "@/base";

/** Asks again whenever a cue changes or the backend comes back. The last answer stays until the next one. */
export function useFetched<T>(ask: () => Promise<T>, cues: unknown[]): [T | undefined, () => void] {
  const [answer, setAnswer] = useState<T>();
  const [round, setRound] = useState(0);
  useEffect(() => {
    let stale = false;
    if (online.value) attempt(ask().then((found) => stale || setAnswer(found)));
    return () => {
      stale = true;
    };
  }, [online.value, round, ...cues]);
  return [answer, () => setRound((last) => last + 1)];
}
