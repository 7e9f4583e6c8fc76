// Unsaved edits outlive the page, together with the text that they were made from.

import { keep, recall } from "@/base";
import { type Change, changesBetween } from "./merge";

// The memory takes 1 MB a key.
const PIECE = /.{1,200000}/gsu;
const keyOf = (file: string, piece: number) => `unsaved-${file}-${piece}`;

export function keepUnsaved(file: string, base: string, text: string): void {
  const pieces = text === base ? [] : (JSON.stringify([base, changesBetween(base, text)]).match(PIECE) ?? []);
  for (let index = 0; index < pieces.length || recall(keyOf(file, index)) !== null; index++) {
    const piece = pieces[index] ?? null;
    if (recall(keyOf(file, index)) !== piece) keep(keyOf(file, index), piece);
  }
}

export function recallUnsaved(file: string): [base: string, changes: Change[]] | null {
  const pieces: (string | null)[] = [];
  while (pieces.at(-1) !== null) pieces.push(recall(keyOf(file, pieces.length)));
  try {
    return JSON.parse(pieces.join(""));
  } catch {
    // Nothing was kept, or a crash came between two pieces.
    return null;
  }
}
