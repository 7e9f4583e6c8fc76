// Comparing and merging texts by lines.
import { diff3Merge, diffIndices } from "node-diff3";
import { t } from "@/base";

export type Side = "mine" | "theirs" | "both";

export interface Change {
  from: number;
  to: number;
  insert: string;
}

export const conflictStart = (): string => `<<<<<<< ${t("code.mine")}`;

const withEnds = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Only what differs, so that cursors elsewhere stay where they are. */
export function changesBetween(before: string, after: string): Change[] {
  const [old, next] = [withEnds(before), withEnds(after)];
  while (old.length > 0 && old.at(-1) === next.at(-1)) {
    old.pop();
    next.pop();
  }
  const starts = [0];
  for (const line of old) starts.push((starts.at(-1) ?? 0) + line.length);
  return diffIndices(old, next).map(({ buffer1: [first, count], buffer2Content }) => ({
    from: starts[first] ?? 0,
    to: starts[first + count] ?? 0,
    insert: buffer2Content.join(""),
  }));
}

/** `side` settles the lines that both changed. Without it, there is no result if there are any. */
export function merged(mine: string, base: string, theirs: string, side?: Side): string | null {
  const regions = diff3Merge(mine.split("\n"), base.split("\n"), theirs.split("\n"), { excludeFalseConflicts: true });
  if (!side && regions.some(({ conflict }) => conflict)) return null;
  const lines = regions.flatMap(({ ok, conflict }) => {
    if (!conflict) return ok;
    if (side !== "both") return side === "mine" ? conflict.a : conflict.b;
    return [conflictStart(), ...conflict.a, "=======", ...conflict.b, `>>>>>>> ${t("code.theirs")}`];
  });
  return lines.join("\n");
}
