import { Trash2 } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Note, Pool, Session } from "@/api.gen";
import { focusHomeIfFree, machineOf, onMachine, plural, t } from "@/base";
import { deleteNote } from "@/notes/actions";
import { FoldingList } from "@/notes/FoldingList";
import { NoteFacts } from "@/notes/NoteFacts";
import { NoteText } from "@/notes/NoteText";
import { isLocked } from "@/notes/state";
import { Button } from "@/ui";
import { pools } from "../state";
import { PoolBox } from "./PoolBox";
import "./Pools.css";

function PoolNote({ note, place }: { note: Note; place: number }) {
  return (
    <li class="note" data-tone="neutral">
      <span class="note-place">{place}</span>
      <div class="note-body">
        <NoteText note={note} />
        <NoteFacts note={note} />
      </div>
      <div class="note-actions">
        <Button icon={Trash2} label={t("note.delete")} disabled={isLocked(note)} onClick={() => deleteNote(note)} />
      </div>
    </li>
  );
}

function PoolSection({ pool: { directory, name, members, notes } }: { pool: Pool }) {
  const [expanded, setExpanded] = useState(true);
  const more = (
    <div class="pool-end">
      <PoolBox directory={directory} />
      <p class="hint">{members.length > 0 ? plural("pools.about", members.length) : t("pools.nobody")}</p>
    </div>
  );
  return (
    <FoldingList
      class="pool"
      title={t("pools.title", { name: onMachine(machineOf(directory), name) })}
      count={<span>{notes.length}</span>}
      expanded={expanded}
      onToggle={() => setExpanded(!expanded)}
      more={more}
    >
      {notes.map((note, index) => (
        <PoolNote key={note.id} note={note} place={index + 1} />
      ))}
    </FoldingList>
  );
}

/** The pool that a session has joined. Under the ideabox are those without a member, which would show nowhere else. */
export function Pools({ session }: { session?: Session }) {
  const shown = pools.value.filter(({ members }) => (session ? members.includes(session.id) : members.length === 0));
  // The note that had the focus may be gone.
  useLayoutEffect(focusHomeIfFree);
  return (
    <>
      {shown.map((pool) => (
        <PoolSection key={pool.directory} pool={pool} />
      ))}
    </>
  );
}
