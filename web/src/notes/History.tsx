import { signal } from "@preact/signals";
import { Check, RotateCcw, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Note } from "@/api.gen";
import { attempt, readStored, t, writeStored } from "@/base";
import { Button, ShowOlder, useFetched } from "@/ui";
import { Attempts } from "./Attempts";
import { hasRun, queueAgain } from "./actions";
import { notesApi } from "./api";
import { FoldingList } from "./FoldingList";
import { NoteFacts } from "./NoteFacts";
import { NoteResult } from "./NoteResult";
import { NoteText } from "./NoteText";

const PAGE = 50;
const expanded = signal(readStored("history", false));

function toggle(): void {
  expanded.value = !expanded.value;
  writeStored("history", expanded.value);
}

function ClosedNote({ note }: { note: Note }) {
  const Icon = note.status === "deleted" ? Trash2 : Check;
  return (
    <li class="note closed" data-status={note.status} data-tone="neutral">
      <span class="note-place">
        <Icon />
      </span>
      <div class="note-body">
        <NoteText note={note} />
        <NoteFacts note={note} />
        {(hasRun(note) || !note.attempts.at(-1)?.result) && <NoteResult note={note} />}
        <Attempts note={note} />
      </div>
      <div class="note-actions">
        <Button
          icon={RotateCcw}
          label={t(hasRun(note) ? "history.queue_again" : "history.restore")}
          onClick={() => (hasRun(note) ? queueAgain(note) : attempt(notesApi.restore(note.id)))}
        />
      </div>
    </li>
  );
}

/** `notes` are the tab's open ones: each push of them is the cue to look again. */
export function History({ tab, notes }: { tab: string; notes: Note[] }) {
  const [limit, setLimit] = useState(PAGE);
  // One more than is shown tells whether there are older ones.
  const [closed = []] = useFetched(() => notesApi.history(tab, limit + 1), [tab, notes, limit]);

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
