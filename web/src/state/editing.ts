import { computed, effect, signal, untracked } from "@preact/signals";
import { api } from "../api";
import type { Note } from "../api.gen";
import { t } from "../catalog";
import { draftOf } from "./drafts";
import { keep, memoryLoaded, recall } from "./memory";
import { findNote, isWaiting, tabOf } from "./store";
import { attempt, showToast } from "./toasts";

interface Edit {
  note: Note;
  text: string;
}

const KEPT = "edit";

/** The one edit in progress. It outlives a switch of tabs, and so does its hold. */
export const edit = signal<Edit | null>(null);
export const editedNote = computed(() => edit.value?.note.id ?? null);

export async function startEdit(note: Note): Promise<void> {
  if (editedNote.value !== note.id && (await saveEdit())) edit.value = { note, text: note.text };
}

export function writeEdit(text: string): void {
  if (!edit.value) return;
  edit.value = { ...edit.value, text };
  keep(KEPT, text === edit.value.note.text ? null : edit.value);
}

export function cancelEdit(): void {
  edit.value = null;
  keep(KEPT, null);
}

/** The hold ends only once the new text is stored. After a failure the editor stays open. */
export async function saveEdit(): Promise<boolean> {
  if (!edit.value) return true;
  const { note, text } = edit.value;
  if (text !== note.text && !(await attempt(api.change(note.id, { text })))) return false;
  cancelEdit();
  return true;
}

/** An edit that a crash broke off goes on. If its note is closed or taken from elsewhere, the text moves to the note box. */
export function rescueEdits(): void {
  effect(() => {
    if (memoryLoaded.value && !edit.peek()) edit.value = recall<Edit>(KEPT);
  });
  effect(() => {
    const current = editedNote.value && findNote(editedNote.value);
    if (current === null || (current && isWaiting(current))) return;
    untracked(() => {
      const lost = edit.value;
      cancelEdit();
      if (!lost || lost.text === lost.note.text) return;
      draftOf(tabOf(lost.note)).append(lost.text);
      showToast({ text: t("toast.edit_rescued") });
    });
  });
}
