import { Fragment } from "preact";
import { useState } from "preact/hooks";
import type { Note } from "@/api.gen";
import { clockLocale, focusNoteBox, hasPassed, noteRows, t } from "@/base";
import { ShowOlder } from "@/ui";
import { timeOf } from "./merged";
import { ResultRow } from "./ResultRow";
import type { Results } from "./useResults";
import "./ResultList.css";

export const RESULT_ROWS = "[data-result]";
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -1e9, End: 1e9 };

/** The result of a second try is a new row, which has not been seen. */
const keyOf = (note: Note) => `${note.id} ${note.ended_at}`;

/** Nothing for today, which comes first. */
function dayOf(note: Note): string | null {
  const date = new Date(timeOf(note));
  if (Number.isNaN(date.getTime())) return null;
  const [year, month, day] = [date.getFullYear(), date.getMonth(), date.getDate()];
  const isOver = (days: number) => hasPassed(new Date(year, month, day + days).toJSON());
  if (!isOver(1)) return null;
  if (!isOver(2)) return new Intl.RelativeTimeFormat(clockLocale.value, { numeric: "auto" }).format(-1, "day");
  const withYear = year === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString(clockLocale.value, { weekday: "long", day: "numeric", month: "long", year: withYear });
}

function moveFocus(event: KeyboardEvent): void {
  const rows = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>(RESULT_ROWS)];
  const [index, step] = [rows.indexOf(event.target as HTMLElement), STEPS[event.key]];
  if (index < 0 || !step || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (index > 0 || step !== -1) rows[Math.min(Math.max(index + step, 0), rows.length - 1)]?.focus();
  else if (noteRows().length > 0) noteRows().at(-1)?.focus();
  else focusNoteBox();
}

/** Tab stops at one row of a list: the one that had the focus last, or else the first. */
export function useTabStop(notes: Note[]): (note: Note) => { current: boolean; onVisit: () => void } {
  const [visited, setVisited] = useState<string>();
  const current = notes.find(({ id }) => id === visited) ?? notes[0];
  return (note) => ({ current: note === current, onVisit: () => setVisited(note.id) });
}

/** The timeline of one tab, or with `apart` of all. */
export function ResultList({
  results: { notes = [], isNew, showOlder },
  apart,
}: {
  results: Results;
  apart?: boolean;
}) {
  const tabStop = useTabStop(notes);
  const days = notes.map(dayOf);
  return (
    <div class="result-list">
      <ol aria-label={t("results.title")} onKeyDown={moveFocus}>
        {notes.map((note, index) => (
          <Fragment key={keyOf(note)}>
            {days[index] && days[index] !== days[index - 1] && <li class="result-day hint">{days[index]}</li>}
            <ResultRow note={note} isNew={isNew(note)} apart={apart} {...tabStop(note)} />
          </Fragment>
        ))}
      </ol>
      <ShowOlder label="results.older" onClick={showOlder} />
    </div>
  );
}
