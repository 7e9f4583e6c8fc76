import { Sparkles } from "lucide-preact";
import type { Note } from "@/api.gen";
import { t } from "@/base";
import { ClampedText } from "@/ui";
import "./NoteResult.css";

export function NoteOffer({ note }: { note: Note }) {
  if (!note.offer) return null;
  return (
    <p class="note-offer">
      <Sparkles />
      <b>{t("result.offer")}</b>
      <bdi class="prose">{note.offer}</bdi>
    </p>
  );
}

/** The agent's last words on a note. An offer stands apart, since it comes at the end, which is often cut. */
export function NoteResult({ note }: { note: Note }) {
  return (
    <>
      {note.result && <ClampedText class="note-result" text={note.result} />}
      <NoteOffer note={note} />
    </>
  );
}
