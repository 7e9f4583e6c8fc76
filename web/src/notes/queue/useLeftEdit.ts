import { useEffect } from "preact/hooks";
import type { Note } from "@/api.gen";
import { looking, memoryLoaded, online } from "@/base";
import { editedNote, openLeftEdit } from "../editing";

/** Only where the user looks: an edit that opens unseen would hold its note with nothing to say so. */
export function useLeftEdit(notes: Note[]): void {
  const ready = looking.value && online.value && memoryLoaded.value;
  const left = notes.flatMap((note) => (note.edit_left ? note.id : [])).join();
  useEffect(() => {
    if (ready) openLeftEdit(notes);
  }, [ready, left, editedNote.value]);
}
