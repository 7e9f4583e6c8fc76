import type { Note } from "@/api.gen";
import { CONDITIONS_KEY, focusNoteBox, focusResults, isPress, noteRows, withCommandKey } from "@/base";
import { deleteNote, finishNote, moveToEnd, stepNote, toggleSend, toggleStar } from "../actions";
import { changeConditions } from "../conditions/ConditionsDialog";
import { startEdit } from "../editing";
import { canArrange, canChange, isLocked, isWaiting } from "../state";
import { destinations, openMoveMenu, openNoteMenu, type RowExtras } from "./noteMenu";

const PAGE = 10;
const STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -PAGE,
  PageDown: PAGE,
  Home: Number.NEGATIVE_INFINITY,
  End: Number.POSITIVE_INFINITY,
};

function moveFocus(row: HTMLElement, step: number): void {
  const rows = noteRows();
  const index = rows.indexOf(row);
  if (index === 0 && step === -1) focusNoteBox();
  else if (index === rows.length - 1 && step === 1) focusResults();
  else rows[Math.min(Math.max(index + step, 0), rows.length - 1)]?.focus();
}

function reorder(note: Note, step: number): void {
  if (step === 1 || step === -1) stepNote(note, step);
  else moveToEnd(note, step < 0 ? "top" : "bottom");
}

/** What this key does to the row, if anything. Plain letters are left alone: they start a new note. */
export function rowAction(
  event: KeyboardEvent,
  row: HTMLElement,
  { note, canSend, extras }: { note: Note; canSend: boolean; extras: RowExtras },
): (() => unknown) | null {
  const { key, code, altKey } = event;
  const waiting = isWaiting(note);
  // A check's output scrolls with the arrow keys.
  if ((event.target as Element).matches(".check-output")) return null;
  const step = withCommandKey(event) ? undefined : STEPS[key];
  if (step) return altKey ? () => canArrange(note) && reorder(note, step) : () => moveFocus(row, step);
  if (event.target !== row || event.repeat) return null;

  const close = (how: (note: Note) => unknown) => () => {
    ((row.nextElementSibling ?? row.previousElementSibling) as HTMLElement | null)?.focus();
    how(note);
  };
  if (key === "ContextMenu" || (key === "F10" && event.shiftKey)) return () => openNoteMenu(note, row, extras);
  if (isLocked(note)) return null;
  // By the key's place, since Option changes its letter. AltGr comes with Ctrl, and is for typing.
  const withAlt = altKey && !withCommandKey(event) ? code : null;
  if (withAlt === "KeyS") return () => toggleStar(note);
  if (withAlt === "KeyD") return close(finishNote);
  if (!canChange(note)) return null;
  if (canArrange(note) && isPress(event, CONDITIONS_KEY)) return () => changeConditions(note);
  if (withAlt === "KeyM" && destinations(note).length > 0) return () => openMoveMenu(note, row);
  if (key === "Enter")
    return withCommandKey(event) ? () => waiting && canSend && toggleSend(note) : () => startEdit(note);
  return key === "Delete" || key === "Backspace" ? close(deleteNote) : null;
}
