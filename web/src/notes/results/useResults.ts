import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Note, Session } from "@/api.gen";
import { useFetched } from "@/ui";
import { notesApi } from "../api";
import { notesOf } from "../state";
import { freshLists } from "./reviewing";

const PAGE = 20;
const MAX_RESULTS = 1000;

interface Results {
  /** Newest first. Undefined until the first answer. */
  notes?: Note[];
  /** It was unread at some time since the list came up. Reading a card must not move it. */
  isNew: (note: Note) => boolean;
  showOlder?: () => void;
}

const handedOver = ({ id }: Session) => notesOf(id).filter((note) => note.sent_at);
const stageOf = ({ status, verification }: Note) => `${status} ${verification?.state}`;
export const versionOf = (session: Session) => [session.results_version, ...handedOver(session).map(stageOf)];

/** The results of one session, or with no `only` of all. A change in one of the `watched` is the cue to look again. */
export function useResults(watched: Session[], only?: string): Results {
  const [pages, setPages] = useState(1);
  const fresh = useRef(new Map<string, Note>()).current;
  useLayoutEffect(() => {
    freshLists.add(fresh);
    return () => void freshLists.delete(fresh);
  }, []);
  const unread = watched.reduce((sum, session) => sum + session.unread, 0);
  const limit = Math.min(Math.max(unread, fresh.size) + pages * PAGE, MAX_RESULTS);
  const [found] = useFetched(
    async () => ({ notes: await notesApi.results(limit, only), limit }),
    [watched.map(versionOf).join(), pages],
  );
  for (const note of found?.notes ?? []) if (note.unread || fresh.has(note.id)) fresh.set(note.id, note);
  // An old one that has just been read may have dropped off the end of the list.
  const listed = new Set(found?.notes.map(({ id }) => id));
  const dropped = [...fresh.values()].filter(({ id }) => !listed.has(id));
  const more = found && found.notes.length === found.limit && limit < MAX_RESULTS;
  return {
    notes: found && [...found.notes, ...dropped.map((note) => ({ ...note, unread: false }))],
    isNew: (note) => fresh.has(note.id),
    showOlder: more ? () => setPages(pages + 1) : undefined,
  };
}
