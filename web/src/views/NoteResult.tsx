import { Sparkles } from "lucide-preact";
import type { Note } from "../api.gen";
import { t } from "../catalog";
import { ClampedText } from "../ui/ClampedText";

/** The agent's last words on a note. An offer stands apart, since it comes at the end, which is often cut. */
export function NoteResult({ note }: { note: Note }) {
  return (
    <>
      {note.result && <ClampedText class="note-result" text={note.result} />}
      {note.offer && (
        <p class="note-offer">
          <Sparkles />
          <b>{t("result.offer")}</b>
          <bdi class="prose">{note.offer}</bdi>
        </p>
      )}
    </>
  );
}
