// A browser opens six connections to thenq. Reads that hang on silent machines must leave some for all else.

import type { Where } from "./machines";

const MOST_AT_ONCE = 4;
/** From this many on, only a machine that has none under way gets another. */
const CROWDED = 2;

const underWay: string[] = [];
const waiting: { machine: string; start: () => void }[] = [];

function startNext(): void {
  if (underWay.length >= MOST_AT_ONCE) return;
  const at = waiting.findIndex(({ machine }) => underWay.length < CROWDED || !underWay.includes(machine));
  const [next] = at < 0 ? [] : waiting.splice(at, 1);
  if (!next) return;
  underWay.push(next.machine);
  next.start();
  startNext();
}

/** For this machine it is always its turn. */
export async function inTurn<T>(machine: Where, read: () => Promise<T>): Promise<T> {
  if (!machine) return read();
  await new Promise<void>((start) => {
    waiting.push({ machine, start });
    startNext();
  });
  try {
    return await read();
  } finally {
    underWay.splice(underWay.indexOf(machine), 1);
    startNext();
  }
}
