// How a note names lines of a file.

const MAX_QUOTED_LINES = 20;
const MAX_QUOTED_WIDTH = 200;

export interface Citation {
  /** Such as `src/app.py:3-7`. */
  source: string;
  lines: string[];
}

export const sourceOf = (path: string, first: number, last: number): string =>
  `${path}:${first}${last > first ? `-${last}` : ""}`;

/** The file may have changed by the time the note is sent, so the lines go along. */
export function quoted(lines: string[]): string {
  const cut = (line: string) => [...line.slice(0, 2 * MAX_QUOTED_WIDTH)].slice(0, MAX_QUOTED_WIDTH).join("");
  const shown = lines.slice(0, MAX_QUOTED_LINES).map((line) => (cut(line) === line ? line : `${cut(line)}…`));
  return [...shown, ...(lines.length > MAX_QUOTED_LINES ? ["…"] : [])].join("\n");
}

export function cite({ source, lines }: Citation): string {
  const quote = quoted(lines);
  const fence = "`".repeat(Math.max(2, ...(quote.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return [source, ...(quote.trim() ? [fence, quote, fence] : [])].join("\n");
}
