// Changes to a note that take more than one request, or that can be undone.
import { api } from "../api";
import type { Note } from "../api.gen";
import { plural, t } from "../catalog";
import { isWaiting, labelOf, notesOf, tabOf } from "./store";
import { attempt } from "./toasts";

const positionOf = (note: Note): number => notesOf(tabOf(note)).findIndex(({ id }) => id === note.id) + 1;

export function toggleSend(note: Note): void {
  attempt(note.status === "armed" ? api.disarm(note.id) : api.send(note.id, { force: true, only: "scheduled" }));
}

export function toggleStar(note: Note): void {
  attempt(api.change(note.id, { starred: !note.starred }));
}

export function copyText(text: string): void {
  attempt(navigator.clipboard.writeText(text), { text: t("toast.copied") });
}

export function deleteNote(note: Note): Promise<boolean> {
  return attempt(api.delete(note.id), { text: t("toast.deleted"), undo: () => api.restore(note.id) });
}

export function finishNote(note: Note): Promise<boolean> {
  // Undo would queue the note again, and one that the agent already has must not go twice by a slip.
  const undo = isWaiting(note) ? () => api.restore(note.id) : undefined;
  return attempt(api.done(note.id), { text: t("toast.done"), undo });
}

export function moveToTab(note: Note, tab: string): Promise<boolean> {
  const position = positionOf(note);
  const undo = async () => {
    await api.move(note.id, { session: tabOf(note) });
    await api.move(note.id, { position });
  };
  return attempt(api.move(note.id, { session: tab }), { text: t("toast.moved", { tab: labelOf(tab) }), undo });
}

/** The waiting note above (-1) or below (1) this one. */
export function neighbour(note: Note, step: -1 | 1): Note | undefined {
  const waiting = notesOf(tabOf(note)).filter(isWaiting);
  return waiting[waiting.findIndex(({ id }) => id === note.id) + step];
}

export function takePlaceOf(note: Note, other: Note | undefined): void {
  if (!other || other.id === note.id) return;
  const [from, position] = [positionOf(note), positionOf(other)];
  const place = notesOf(tabOf(note)).slice(0, position).filter(isWaiting).length;
  const undoable = { text: t("note.placed", { place }), undo: () => api.move(note.id, { position: from }) };
  // A single step is its own undo, and needs no toast.
  attempt(api.move(note.id, { position }), Math.abs(position - from) > 1 ? undoable : undefined);
}

export const stepNote = (note: Note, steps: -1 | 1) => attempt(api.move(note.id, { steps }));

export function moveToEnd(note: Note, end: "top" | "bottom"): void {
  const waiting = notesOf(tabOf(note)).filter(isWaiting);
  takePlaceOf(note, waiting.at(end === "top" ? 0 : -1));
}

export function moveAllNotes(from: string, to: string): Promise<boolean> {
  const moved = notesOf(from).filter(isWaiting);
  const undo = async () => {
    for (const note of moved) await api.move(note.id, { session: from });
  };
  return attempt(api.moveNotes(from, to), { text: t("toast.moved", { tab: labelOf(to) }), undo });
}

export function closeTab(session: string): Promise<boolean> {
  const count = notesOf(session).filter(isWaiting).length;
  return attempt(api.closeTab(session), count > 0 ? { text: plural("toast.tab_closed", count) } : undefined);
}
