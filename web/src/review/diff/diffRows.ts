// A diff as the lines of one text, each of which knows where it comes from.
import type { FileDiff } from "@/api.gen";
import { t } from "@/base";
import { type Citation, sourceOf } from "../citation";

export interface Row {
  kind: "file" | "hunk" | "added" | "removed" | "same" | "remark";
  text: string;
  file: FileDiff;
  /** In the file as it is now. For a removed line, the line that follows the gap. */
  line: number;
  /** In the file as it was. */
  oldLine: number;
}

const KINDS: Record<string, Row["kind"]> = { "@": "hunk", "+": "added", "-": "removed", " ": "same" };
const HUNK = /^@@ -(\d+)\S* \+(\d+)/;

export const isCode = ({ kind }: Row): boolean => kind === "added" || kind === "removed" || kind === "same";

export function rowsOf(file: FileDiff): Row[] {
  const change = file.change === "modified" ? "" : ` (${t(`diff.${file.change}`, { path: file.old_path ?? "" })})`;
  let [oldLine, line] = [1, Number(HUNK.exec(file.lines?.[0] ?? "")?.[2] ?? 1)];
  const row = (kind: Row["kind"], text: string): Row => {
    // One row must stay one line.
    return { kind, text: text.replace(/[\r\n]/g, "␤"), file, line: Math.max(line, 1), oldLine };
  };
  const rows = [row("file", file.path + change)];
  for (const text of file.lines ?? [t("diff.omitted")]) {
    const hunk = HUNK.exec(text);
    if (hunk) [oldLine, line] = [Number(hunk[1]), Number(hunk[2])];
    const kind = KINDS[text.charAt(0)] ?? "remark";
    rows.push(row(kind, text));
    if (kind === "same" || kind === "added") line++;
    if (kind === "same" || kind === "removed") oldLine++;
  }
  return rows;
}

/** Of those rows that are lines of this file. Removed lines alone go by their old numbers. */
export function citationOf(file: FileDiff, selected: Row[]): Citation {
  const rows = selected.filter((row) => row.file === file && isCode(row));
  const present = rows.filter(({ kind }) => kind !== "removed").map(({ line }) => line);
  const numbers = present.length > 0 ? present : rows.map(({ oldLine }) => oldLine);
  const source = numbers[0] ? sourceOf(file.cited, numbers[0], numbers.at(-1) ?? 0) : file.cited;
  const remark = rows.length > 0 && present.length === 0 ? ` (${t("diff.removed_lines")})` : "";
  return { source: source + remark, lines: rows.map(({ text }) => text) };
}
