import { FileDiff, FileMinus, FilePen } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Note } from "@/api.gen";
import { attempt, online, plural, t } from "@/base";
import { sessionOf, takesNotes } from "@/sessions/state";
import { Button, Card, FoldedMarkdown } from "@/ui";
import { Attempts } from "../Attempts";
import { notesApi } from "../api";
import { Warnings } from "../ChangeFacts";
import { NoteOffer } from "../NoteResult";
import { lookOfNote } from "../outcome";
import { tabOf } from "../state";
import { UncertainOutcome } from "../UncertainOutcome";
import { firstLine } from "../words";
import { FollowUp } from "./FollowUp";
import { ResultFacts } from "./ResultFacts";
import { canReview, openReview, unsentComments } from "./reviewing";
import { useSeen } from "./useSeen";
import "./ResultCard.css";

const FIRST_FILES = 5;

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

  const comments = unsentComments(note);
  const actions = (
    <>
      {comments > 0 && <span class="result-new">{plural("comments.unsent", comments)}</span>}
      {isNew && <span class="result-new">{t("results.new")}</span>}
      {canReview(note) && (
        <Button icon={FileDiff} onClick={() => openReview(note.id)}>
          {t("review.open")}
        </Button>
      )}
    </>
  );
  return (
    <li ref={element} class="result-card" data-unread={note.unread}>
      <Card {...lookOfNote(note)} title={firstLine(note.text)} actions={actions}>
        <ResultFacts note={note} />
        {note.result_html && (
          <FoldedMarkdown html={note.result_html}>
            <NoteOffer note={note} />
          </FoldedMarkdown>
        )}
        <Files note={note} />
        <Warnings warnings={note.warnings} />
        <Attempts note={note} />
        <UncertainOutcome note={note} canSend={takesNotes(sessionOf(tabOf(note)))} />
        <FollowUp note={note} />
      </Card>
    </li>
  );
}

/** The result of a second try is a new card, which has not been seen. */
export const resultKey = (note: Note): string => `${note.id} ${note.ended_at}`;
