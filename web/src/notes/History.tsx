import { signal } from "@preact/signals";
import { FileDiff, RotateCcw } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Note } from "@/api.gen";
import { attempt, readStored, t, writeStored } from "@/base";
import { sessionOf } from "@/sessions/state";
import { Button, ShowOlder, useFetched } from "@/ui";
import { Attempts } from "./Attempts";
import { canReopen, hasRun, queueAgain } from "./actions";
import { notesApi } from "./api";
import { Warnings } from "./ChangeFacts";
import { FoldingList } from "./FoldingList";
import { NoteFacts } from "./NoteFacts";
import { NoteResult } from "./NoteResult";
import { NoteText } from "./NoteText";
import { doneIcon, lookOfNote } from "./outcome";
import { canReview, openReview } from "./results/reviewing";

const PAGE = 50;
const expanded = signal(readStored("history", false));

function toggle(): void {
  expanded.value = !expanded.value;
  writeStored("history", expanded.value);
}

function ClosedNote({ note }: { note: Note }) {
  const Icon = doneIcon(note);
  return (
    <li
      class="note closed"
      data-status={note.status}
      data-tone={lookOfNote(note).tone === "danger" ? "danger" : "neutral"}
    >
      <span class="note-place">
        <Icon />
      </span>
      <div class="note-body">
        <NoteText note={note} />
        <NoteFacts note={note} />
        {(hasRun(note) || !note.attempts.at(-1)?.result) && <NoteResult note={note} />}
        <Attempts note={note} />
        <Warnings warnings={note.warnings} />
      </div>
      <div class="note-actions">
        {canReview(note) && <Button icon={FileDiff} label={t("review.open")} onClick={() => openReview(note.id)} />}
        {canReopen(note) && (
          <Button
            icon={RotateCcw}
            label={t(hasRun(note) ? "history.queue_again" : "history.restore")}
            onClick={() => (hasRun(note) ? queueAgain(note) : attempt(notesApi.restore(note.id)))}
          />
        )}
      </div>
    </li>
  );
}

/** `notes` are the tab's open ones: each push of them is the cue to look again. */
export function History({ tab, notes }: { tab: string; notes: Note[] }) {
  const [limit, setLimit] = useState(PAGE);
  // One more than is shown tells whether there are older ones.
  const [closed = []] = useFetched(
    () => notesApi.history(tab, limit + 1),
    [tab, notes, limit, sessionOf(tab)?.results_version],
  );

  if (closed.length === 0) return null;
  const more = closed.length > limit;
  return (
    <FoldingList
      title={t("history.title")}
      count={<span>{more ? `${limit}+` : closed.length}</span>}
      expanded={expanded.value}
      onToggle={toggle}
      more={<ShowOlder label="history.older" onClick={more && (() => setLimit(limit + PAGE))} />}
    >
      {closed.slice(0, limit).map((note) => (
        <ClosedNote key={note.id} note={note} />
      ))}
    </FoldingList>
  );
}
