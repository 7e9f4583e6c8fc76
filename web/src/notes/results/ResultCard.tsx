import { CircleCheck, CircleDot, CircleStop, FileMinus, FilePen, type LucideIcon, Trash2 } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Note } from "@/api.gen";
import { attempt, online, plural, stopwatch, t } from "@/base";
import { sessionOf, takesNotes } from "@/sessions/state";
import { Card, FoldedMarkdown, Time, type Tone } from "@/ui";
import { Attempts } from "../Attempts";
import { notesApi } from "../api";
import { NoteOffer } from "../NoteResult";
import { tabOf } from "../state";
import { UncertainOutcome } from "../UncertainOutcome";
import { firstLine, statusWords } from "../words";
import { FollowUp } from "./FollowUp";
import { useSeen } from "./useSeen";
import "./ResultCard.css";

const FIRST_FILES = 5;
const LOOKS: Partial<Record<Note["status"], { tone: Tone; icon: LucideIcon }>> = {
  done: { tone: "good", icon: CircleCheck },
  cut_short: { tone: "danger", icon: CircleStop },
  deleted: { tone: "neutral", icon: Trash2 },
};

function Files({ note: { files, file_count: count } }: { note: Note }) {
  const [all, setAll] = useState(false);
  if (files.length === 0) return null;
  const shown = all ? files : files.slice(0, FIRST_FILES);
  const more = t("results.more_files", { count: count - shown.length });
  return (
    <ul class="chips result-files hint" aria-label={plural("results.files", count)}>
      {shown.map(({ path, deleted }) => (
        <li key={path} class="chip" data-tone="neutral" title={path}>
          {deleted ? <FileMinus role="img" aria-label={t("status.deleted")} /> : <FilePen />}
          <bdi class="ellipsis">{deleted ? <s>{path}</s> : path}</bdi>
        </li>
      ))}
      {all && count > shown.length && <li>{more}</li>}
      {files.length > FIRST_FILES && (
        <li>
          <button type="button" class="link hint" aria-expanded={all} onClick={() => setAll(!all)}>
            {all ? t("text.less") : more}
          </button>
        </li>
      )}
    </ul>
  );
}

interface Props {
  note: Note;
  isNew: boolean;
  /** It is marked read only when it leaves the page, since an ended tab goes with its last unread result. */
  readOnLeaving?: boolean;
}

export function ResultCard({ note, isNew, readOnLeaving }: Props) {
  const element = useRef<HTMLLIElement>(null);
  const due = useSeen(element) && note.unread && online.value;

  useEffect(() => {
    if (!due) return;
    const markRead = () => void attempt(notesApi.markRead({ notes: [note.id] }));
    return readOnLeaving ? markRead : markRead();
  }, [due, readOnLeaving]);

  const look = LOOKS[note.status] ?? { tone: "working", icon: CircleDot };
  const badge = isNew && <span class="result-new">{t("results.new")}</span>;
  return (
    <li ref={element} class="result-card" data-unread={note.unread}>
      <Card {...look} title={firstLine(note.text)} actions={badge}>
        <p class="facts">
          <span>{statusWords(note)}</span>
          {note.ended_at && <Time at={note.ended_at} />}
          {note.duration !== null && (
            <span>{t("results.took", { span: stopwatch(Math.max(note.duration, 1) * 1000, { short: true }) })}</span>
          )}
          {note.file_count > 0 && <span>{plural("results.files", note.file_count)}</span>}
        </p>
        {note.result_html && (
          <FoldedMarkdown html={note.result_html}>
            <NoteOffer note={note} />
          </FoldedMarkdown>
        )}
        <Files note={note} />
        <Attempts note={note} />
        <UncertainOutcome note={note} canSend={takesNotes(sessionOf(tabOf(note)))} />
        <FollowUp note={note} />
      </Card>
    </li>
  );
}

/** The result of a second try is a new card, which has not been seen. */
export const resultKey = (note: Note): string => `${note.id} ${note.ended_at}`;
