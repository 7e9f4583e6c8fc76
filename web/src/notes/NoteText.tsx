import type { Note } from "@/api.gen";
import { ClampedText } from "@/ui";
import { Attachments } from "./Attachments";
import { attachmentsOf } from "./parts";
import { wordsOf } from "./words";
import "./NoteText.css";

/** A note's words, with its attachments in place of their paths. */
export function NoteText({ note }: { note: Note }) {
  const { text, command } = note;
  return (
    <div class="note-content">
      <ClampedText class={command ? "note-text command" : "note-text"} text={command ? text : wordsOf(text)} />
      <Attachments {...attachmentsOf(note)} />
    </div>
  );
}
