import { signal } from "@preact/signals";
import type { Note } from "@/api.gen";
import { beingVerified, IDEABOX, sessionOf, takesNotes } from "@/sessions/state";

const NO_NOTES: Note[] = [];

export const queues = signal(new Map<string, Note[]>());

export const tabOf = (note: Note): string => note.session ?? IDEABOX;
/** It waits in a pool or a plan, and so is in no tab. */
export const isShared = ({ session, pool, plan }: Note): boolean => session === null && Boolean(pool || plan);
export const notesOf = (tab: string): Note[] => queues.value.get(tab) ?? NO_NOTES;
export const findNote = (id: string): Note | undefined => [...queues.value.values()].flat().find((n) => n.id === id);

/** Not handed over yet, so it can still be changed, moved or taken back. */
export const isWaiting = (note: Note): boolean => note.status === "queued" || note.status === "armed";

/** No agent has it, or could still take it. */
export function canChange(note: Note): boolean {
  const isStranded = note.session === null || sessionOf(note.session)?.state === "ended";
  return isWaiting(note) || note.status === "cut_short" || (note.status === "unconfirmed" && isStranded);
}

/** A plan decides when and where its items go. */
export const canArrange = (note: Note): boolean => isWaiting(note) && !note.plan;

/** The agent of a plan's item has gone on to another item, on another branch. */
export const takesFollowUp = (note: Note): boolean => !note.plan && takesNotes(sessionOf(tabOf(note)));

export const awaitsVerdict = ({ verification }: Note): boolean =>
  verification?.state === "running" || verification?.state === "retrying";

function setQueues(next: Map<string, Note[]>): void {
  queues.value = next;
  const tabs = [...next].filter(([, notes]) => notes.some(awaitsVerdict)).map(([tab]) => tab);
  if (tabs.join() !== beingVerified.peek().join()) beingVerified.value = tabs;
}

export function replaceNotes(notes: Note[]): void {
  const grouped = new Map<string, Note[]>();
  for (const note of notes) {
    if (isShared(note)) continue;
    const queue = grouped.get(tabOf(note));
    if (queue) queue.push(note);
    else grouped.set(tabOf(note), [note]);
  }
  setQueues(grouped);
}

/** `order` has the ids of all the tab's open notes, or is null if that has not changed. */
export function updateNotes(tab: string, changed: Note[], order: string[] | null): void {
  if (changed.length === 0 && !order) return;
  const known = new Map([...notesOf(tab), ...changed].map((note) => [note.id, note]));
  const notes = order ? order.flatMap((id) => known.get(id) ?? []) : [...known.values()];
  setQueues(new Map(queues.value).set(tab, notes));
}

/** Set to ask for a tab's queue, which the workspace may have put out of sight. */
export const queueWanted = signal<{ tab: string } | null>(null);
