import { useEffect, useState } from "preact/hooks";
import type { Note } from "../api.gen";
import { t } from "../catalog";
import { noteRows } from "../input/focus";
import { justAdded } from "../state/drafts";
import { isWaiting } from "../state/store";
import { NoteRow } from "./NoteRow";

export function Queue({ notes, canSend }: { notes: Note[]; canSend: boolean }) {
  const [visited, setVisited] = useState<string>();
  // One row is in the tab order; the arrow keys reach the others.
  const current = notes.find((note) => note.id === visited) ?? notes[0];
  const firstArmed = notes.findIndex((note) => note.status === "armed");

  useEffect(() => {
    const row = noteRows().find(({ dataset }) => dataset.note === justAdded.value);
    if (!row) return;
    row.scrollIntoView({ block: "nearest" });
    justAdded.value = null;
  }, [notes, justAdded.value]);

  let place = 0;
  return (
    <ol class="queue" aria-label={t("queue.label")}>
      {notes.map((note, index) => (
        <NoteRow
          key={note.id}
          note={note}
          place={isWaiting(note) ? ++place : null}
          canSend={canSend}
          behindSent={firstArmed >= 0 && index > firstArmed}
          current={note === current}
          onVisit={setVisited}
        />
      ))}
    </ol>
  );
}
