// An edit holds its note until it is saved or dropped. One that no page has open is left, and opens again with its tab.

import { computed, effect, signal, untracked } from "@preact/signals";
import type { Note } from "@/api.gen";
import { attempt, keep, keptKeys, memoryLoaded, online, recall, recallAnew, showToast, t } from "@/base";
import { IDEABOX } from "@/sessions/state";
import { notesApi } from "./api";
import { moveToNoteBox } from "./drafts";
import { canChange, findNote, isLocked, queues, tabOf } from "./state";
import { Uploads } from "./textBox/uploads";

const PREFIX = "edit";
const keyOf = (id: string) => `${PREFIX}-${id}`;

interface Kept {
  note: Pick<Note, "id" | "session">;
  text: string;
}

export class Edit {
  readonly text = signal("");
  readonly uploads = new Uploads();
  readonly saving = signal(false);

  /** `note` is as it was when the edit began. An editor that opens by itself must not take keys meant for a new note. */
  constructor(
    readonly note: Note,
    readonly takesFocus = true,
  ) {
    this.text.value = note.text;
  }

  get isChanged(): boolean {
    return this.text.value !== this.note.text;
  }

  write(text: string): void {
    this.text.value = text;
    if (edit.peek() !== this) return;
    const { id, session } = this.note;
    keep(keyOf(id), this.isChanged ? ({ note: { id, session }, text } satisfies Kept) : null);
  }
}

/** The one edit that this page has open. It outlives a switch of tabs. */
export const edit = signal<Edit | null>(null);
export const editedNote = computed(() => edit.value?.note.id ?? null);

/** Notes whose edit has ended here, and that the backend may still take for left. */
const ending = new Set<string>();

function open(next: Edit, text: string): void {
  ending.delete(next.note.id);
  edit.value = next;
  next.write(text);
}

function end({ note }: Edit): void {
  if (!online.peek() || findNote(note.id)?.edit_left) ending.add(note.id);
  edit.value = null;
  keep(keyOf(note.id), null);
}

function editableNote(id: string): Note | undefined {
  const note = findNote(id);
  return note && canChange(note) ? note : undefined;
}

/** Goes on with the words that another page, or an earlier one, has kept. */
async function resume(id: string, isStillWanted: (note: Note) => boolean, takesFocus: boolean): Promise<void> {
  const kept = await recallAnew<Kept>(keyOf(id));
  const note = editableNote(id);
  if (note && isStillWanted(note)) open(new Edit(note, takesFocus), kept?.text ?? note.text);
}

export async function startEdit({ id }: Note): Promise<void> {
  if (editedNote.value === id || !(await saveEdit())) return;
  const note = editableNote(id);
  if (note?.editing && online.value) await attempt(resume(id, () => editedNote.value !== id, true));
  else if (note) open(new Edit(note), note.text);
}

/** For the notes on the screen. An edit that is open in another tab is left in its turn. */
export function openLeftEdit(notes: Note[]): void {
  const isDue = (note: Note) =>
    note.edit_left &&
    canChange(note) &&
    !isLocked(note) &&
    !ending.has(note.id) &&
    !notes.some(({ id }) => id === editedNote.value);
  const left = notes.find(isDue);
  // After a failure the note is still held, and the next connection tries again.
  if (left) resume(left.id, isDue, false).catch(() => {});
}

export function cancelEdit(): void {
  const dropped = edit.value;
  if (!dropped) return;
  end(dropped);
  if (dropped.isChanged) showToast({ text: t("toast.edit_dropped"), undo: async () => takeUp(dropped), local: true });
}

function takeUp(dropped: Edit): void {
  if (editableNote(dropped.note.id)?.text === dropped.note.text) open(dropped, dropped.text.value);
  else rescue(dropped);
}

/** Storing the new text ends the hold. After a failure the editor stays open. */
export async function saveEdit(): Promise<boolean> {
  const current = edit.value;
  if (!current) return true;
  if (current.saving.value || !(await current.uploads.arrived()) || edit.value !== current) return false;
  const text = current.text.value;
  current.saving.value = true;
  const saved = !current.isChanged || (await attempt(notesApi.change(current.note.id, { text })));
  if (saved && edit.value === current) {
    end(current);
    if (current.text.value !== text) rescue(current);
  }
  current.saving.value = false;
  return saved;
}

const rescue = ({ text, note }: Edit) => moveToNoteBox(text.value, tabOf(note), "toast.edit_rescued");

/** The words of an edit whose note was saved, closed or taken from elsewhere move to the note box. */
export function rescueEdits(): void {
  effect(() => {
    if (memoryLoaded.value) untracked(rescueKept);
  });
  effect(followOpenEdit);
  queues.subscribe(() => {
    for (const id of ending) if (!findNote(id)?.edit_left) ending.delete(id);
  });
}

function followOpenEdit(): void {
  const current = edit.value;
  if (!current || current.saving.value) return;
  const note = editableNote(current.note.id);
  if (note?.text === current.note.text) return;
  untracked(() => {
    end(current);
    if (current.isChanged && current.text.value.trimEnd() !== note?.text) rescue(current);
  });
}

function rescueKept(): void {
  for (const key of [PREFIX, ...keptKeys(keyOf(""))]) {
    const kept = recall<Kept>(key);
    if (!kept) continue;
    const note = editableNote(kept.note.id);
    // Release 0.1.0 kept its one edit under the bare prefix.
    if (note?.editing && key === keyOf(note.id)) continue;
    if (note?.editing) keep(keyOf(note.id), kept);
    else if (kept.text.trimEnd() !== note?.text)
      moveToNoteBox(kept.text, kept.note.session ?? IDEABOX, "toast.edit_rescued");
    keep(key, null);
  }
}
