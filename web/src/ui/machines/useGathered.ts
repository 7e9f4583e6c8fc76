import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { canReach, everywhere, showToast, type Where } from "@/base";

/** One machine's share of a list. Its last answer stays until the next one. */
export interface Part<T> {
  machine: Where;
  answer?: T;
  error?: string;
}

export interface Gathered<T> {
  parts: Part<T>[];
  /** Those that have come, this machine's first. The same array until another comes. */
  answers: T[];
  /** No machine in reach still owes its first answer. */
  settled: boolean;
  refresh: () => void;
}

const areSame = (one: unknown[], other: unknown[]) =>
  one.length === other.length && one.every((each, index) => each === other[index]);

/**
 * As `useFetched`, for a list that spans machines. Each is asked by itself, and again only when its own cues change or
 * it comes back, so that a slow one delays no other.
 */
export function useGathered<T>(
  ask: (machine: Where) => Promise<T>,
  cuesOf: (machine: Where) => unknown[],
  among: Where[] = everywhere.value,
): Gathered<T> {
  const [known, setKnown] = useState(new Map<Where, Part<T>>());
  const [round, setRound] = useState(0);
  const asked = useRef(new Map<Where, unknown[]>()).current;
  /** A remote gets one question at a time, so that a slow one answers the latest next. */
  const owing = useRef(new Set<Where>()).current;
  const wanted = among.map((machine) => ({ machine, cues: [canReach(machine), round, ...cuesOf(machine)] }));

  function take(cues: unknown[], part: Part<T>) {
    owing.delete(part.machine);
    if (asked.get(part.machine) !== cues) return;
    if (part.error && !part.machine) showToast({ text: part.error, failed: true });
    setKnown((last) => new Map(last).set(part.machine, { answer: last.get(part.machine)?.answer, ...part }));
  }

  useEffect(() => {
    for (const { machine, cues } of wanted) {
      if (owing.has(machine) || areSame(asked.get(machine) ?? [], cues)) continue;
      asked.set(machine, cues);
      // A failure from before an absence says nothing of what comes after it.
      if (!canReach(machine) && known.get(machine)?.error) take(cues, { machine });
      if (!canReach(machine)) continue;
      if (machine) owing.add(machine);
      ask(machine).then(
        (answer) => take(cues, { machine, answer }),
        (failure: Error) => take(cues, { machine, error: failure.message }),
      );
    }
  });

  const parts = useMemo(() => among.map((machine) => known.get(machine) ?? { machine }), [known, among.join()]);
  return {
    parts,
    answers: useMemo(() => parts.flatMap(({ answer }) => (answer === undefined ? [] : [answer])), [parts]),
    settled: !parts.some(isAwaited),
    refresh: () => setRound((last) => last + 1),
  };
}

export const isAwaited = ({ machine, answer, error }: Part<unknown>): boolean =>
  answer === undefined && !error && (!machine || canReach(machine));

/** Only then does an empty list mean that there is nothing. */
export const isWhole = (parts: Part<unknown>[]): boolean => parts.every(({ answer }) => answer !== undefined);
