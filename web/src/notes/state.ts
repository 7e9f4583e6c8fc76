import { signal } from "@preact/signals";
import type { Note } from "@/api.gen";
import { everywhere, isAway, machineOf, type Where } from "@/base";
import { beingVerified, IDEABOX, sessionOf, takesNotes } from "@/sessions/state";

const NO_NOTES: Note[] = [];

export const queues = signal(new Map<string, Note[]>());

const cues = signal(new Map<Where, unknown>());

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

/** The machine that has it, or that it is kept here for. */
export const homeOf = ({ machine, session, pool }: Note): Where => machine ?? machineOf(session ?? pool);

/** It is for a remote, and still here. */
export const isKept = (note: Note): boolean => !note.machine && homeOf(note) !== null && isWaiting(note);

/** For now nothing about it can be changed: its owner is out of reach, or may have got it without saying so yet. */
export const isLocked = (note: Note): boolean => note.in_transfer || isAway(note.machine);

/** A remote's note never leaves its machine, and one that has gone out here stays here. */
export function canGoTo(note: Note, tab: string): boolean {
  if (tab === IDEABOX) return true;
  if (note.machine) return machineOf(tab) === note.machine;
  return machineOf(tab) === null || (isWaiting(note) && note.attempts.length === 0);
}

/** The notes of its tab that have the same owner. Only they have an order among them. */
export const peersOf = (note: Note): Note[] => notesOf(tabOf(note)).filter(({ machine }) => machine === note.machine);

/** Changes with the open notes that this machine has or is to get. */
export const notesCue = (machine: Where): unknown => cues.value.get(machine);

/** A plan decides when and where its items go. */
export const canArrange = (note: Note): boolean => isWaiting(note) && !note.plan && !isLocked(note);

/** The agent of a plan's item has gone on to another item, on another branch. */
export const takesFollowUp = (note: Note): boolean => !note.plan && takesNotes(sessionOf(tabOf(note)));

export const awaitsVerdict = ({ verification }: Note): boolean =>
  verification?.state === "running" || verification?.state === "retrying";

function setQueues(next: Map<string, Note[]>, changedOn: Where[]): void {
  queues.value = next;
  cues.value = new Map([...cues.peek(), ...changedOn.map((machine) => [machine, next] as const)]);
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
  setQueues(grouped, everywhere.peek());
}

/** `order` has the ids of all the tab's open notes, or is null if that has not changed. */
export function updateNotes(tab: string, changed: Note[], order: string[] | null): void {
  if (changed.length === 0 && !order) return;
  const known = new Map([...notesOf(tab), ...changed].map((note) => [note.id, note]));
  const notes = order ? order.flatMap((id) => known.get(id) ?? []) : [...known.values()];
  setQueues(new Map(queues.value).set(tab, notes), tab === IDEABOX ? everywhere.peek() : [machineOf(tab)]);
}

/** Set to ask for a tab's queue, which the workspace may have put out of sight. */
export const queueWanted = signal<{ tab: string } | null>(null);
