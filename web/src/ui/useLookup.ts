import { useEffect, useState } from "preact/hooks";
import { namesInReach } from "@/base";

const TYPING_PAUSE_MS = 120;

export interface Lookup<T> {
  value?: T;
  error?: string;
  /** False while the answer is still that to an earlier question. */
  current: boolean;
  refresh: () => void;
}

/**
 * Asks about what is being typed, so a refusal is an answer and not a toast. A null question asks nothing.
 * Without `pauseMs`, the first question is asked at once. It is asked again when a machine comes or goes.
 */
export function useLookup<T>(question: string | null, ask: () => Promise<T>, pauseMs?: number): Lookup<T> {
  const [answer, setAnswer] = useState<{ question?: string; value?: T; error?: string }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    if (question === null) return setAnswer({});
    let stale = false;
    const run = () =>
      ask().then(
        (value) => stale || setAnswer({ question, value }),
        (error: Error) => stale || setAnswer({ question, error: error.message }),
      );
    const timer = setTimeout(run, pauseMs ?? (answer.question === undefined ? 0 : TYPING_PAUSE_MS));
    return () => {
      stale = true;
      clearTimeout(timer);
    };
  }, [question, round, namesInReach.value]);
  return { ...answer, current: answer.question === question, refresh: () => setRound((last) => last + 1) };
}
