import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";
import type { Note } from "@/api.gen";
import { attempt, canReach } from "@/base";
import { notesApi } from "../api";
import { useSeen } from "./useSeen";

/** Marks a result read once its message has been `shown` and in sight, or with `onLeaving` when its row then goes. */
export function useReading(row: RefObject<HTMLElement>, note: Note, { shown = false, onLeaving = false }): void {
  const due = useSeen(row, shown && note.unread) && note.unread && canReach(note.machine);
  useEffect(() => {
    if (!due) return;
    const markRead = () => void attempt(notesApi.markRead({ notes: [note.id] }));
    return onLeaving ? markRead : markRead();
  }, [due, onLeaving]);
}
