import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Note, Session } from "@/api.gen";
import { attempt, everywhere, machineOf, type Where } from "@/base";
import { IDEABOX, sessionsOn } from "@/sessions/state";
import { type Part, useGathered } from "@/ui";
import { notesApi } from "../api";
import { findNote, notesCue, notesOf } from "../state";
import { merged } from "./merged";
import { freshLists } from "./reviewing";

const PAGE = 25;
const MAX_NEW = 1000;
const MAX_RESULTS = 9999;

export interface Results {
  /** Newest first. Undefined until the first answer. */
  notes?: Note[];
  /** It was unread at some time since the list came up. Reading a row must not fold it. */
  isNew: (note: Note) => boolean;
  markAllRead: () => void;
  parts: Part<unknown>[];
  showOlder?: () => void;
}

const handedOver = ({ id }: Session) => notesOf(id).filter((note) => note.sent_at);
const stageOf = ({ status, verification }: Note) => `${status} ${verification?.state}`;
export const versionOf = (session: Session) => [session.results_version, ...handedOver(session).map(stageOf)];

/** Under its own queue, a note that is still on its way would only repeat its row there. */
const hasOutcome = ({ closed_at, status }: Note) => closed_at !== null || status === "cut_short";

/** The timeline of one tab, or with no `tab` of all. A component keeps to one tab. */
export function useResults(tab?: string): Results {
  const [pages, setPages] = useState(1);
  const fresh = useRef(new Map<string, Note>()).current;
  useLayoutEffect(() => {
    freshLists.add(fresh);
    return () => void freshLists.delete(fresh);
  }, []);

  const watched = (machine: Where) => sessionsOn(machine).filter(({ id }) => id === (tab ?? id));

  async function ask(machine: Where) {
    const unread = watched(machine).reduce((sum, session) => sum + session.unread, 0);
    const limit = Math.min(Math.min(Math.max(unread, fresh.size), MAX_NEW) + pages * PAGE, MAX_RESULTS);
    // One more than is shown tells whether there are older ones.
    const notes = await notesApi.timeline(machine, limit + 1, tab);
    const spare = notes.length > limit && notes.filter((note) => !note.unread).at(-1);
    return { notes: notes.filter((note) => note !== spare), more: notes.length > limit && limit < MAX_RESULTS };
  }

  const {
    parts,
    answers,
    refresh: lookAgain,
  } = useGathered(
    ask,
    (machine) => [watched(machine).map(versionOf).join(), tab ? notesOf(tab) : notesCue(machine), pages],
    tab && tab !== IDEABOX ? [machineOf(tab)] : everywhere.value,
  );
  const found = useMemo(
    () => answers[0] && { notes: merged(answers.map(({ notes }) => notes)), more: answers.some(({ more }) => more) },
    [answers],
  );
  const listed = found?.notes.filter((note) => !tab || hasOutcome(note));
  // Once for each answer: one that came before "Mark all as read" still calls its notes unread.
  useMemo(() => {
    for (const note of listed ?? []) if (note.unread || fresh.has(note.id)) fresh.set(note.id, note);
  }, [found]);
  // An old one that has just been read drops off the end of the answer. One that is in a queue again has left for good.
  const ids = new Set(listed?.map(({ id }) => id));
  const dropped = [...fresh.values()].filter(({ id }) => found?.more && !ids.has(id) && !findNote(id));

  async function markAllRead() {
    if (!(await attempt(notesApi.markRead({ session: tab ?? "*" })))) return;
    fresh.clear();
    lookAgain();
  }

  return {
    notes: listed && [...listed, ...dropped.map((note) => ({ ...note, unread: false }))],
    isNew: (note) => fresh.has(note.id),
    markAllRead,
    parts,
    showOlder: found?.more ? () => setPages(pages + 1) : undefined,
  };
}
